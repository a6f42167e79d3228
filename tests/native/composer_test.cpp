// Work for the sanitizers: odd bytes, and every call racing with every other.
#include "api/session/composer.h"

#include <doctest/doctest.h>

#include <deque>
#include <map>
#include <random>
#include <string>
#include <thread>

#include "api/session/session.h"
#include "base/error.h"
#include "base/text/normalise.h"
#include "fixture.h"

namespace ec {
namespace {

std::string random_text(std::mt19937& random, size_t pieces) {
  static const std::vector<std::string> kPieces = {
      " the",    " me",      "et",    "ing",    " ",
      " ",       ".",        ",",     "\n",     "\r\n",
      "'",       "’",        "-",     "A",      "é",
      "e\u0301", "好",       "。",    "👍",     "\u200b",
      "\xff",    "\xe5\xa5", "4111 ", "a@b.co", " password is ",
      {'\0'}};
  std::string text;
  while (pieces-- > 0) text += kPieces[random() % kPieces.size()];
  return text;
}

TEST_CASE("any bytes give valid text or silence, in every mode") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const auto mode :
       {VocabularyMode::kBounded, VocabularyMode::kCertified, VocabularyMode::kFull}) {
    ModelOptions options = tiny_options();
    options.vocabulary = mode;
    options.executor.standard_operators = mode == VocabularyMode::kFull;
    const Composer composer(options);
    Draft draft(composer);
    size_t found = 0;
    for (size_t turn = 0; turn < 150; ++turn) {
      draft.set_context(
          {random_text(random, 3), random_text(random, turn % 40), random_text(random, 2)});
      const std::string typed = random_text(random, turn % 25 == 0 ? 600 : turn % 12);
      const Goal goal{
          .threshold = 0, .min_chars = turn % 3, .max_words = 3, .candidates = turn % 4};
      for (const Suggestion& suggestion :
           draft.ask({typed, random_text(random, turn % 2), goal, {}})) {
        CHECK(normalise(suggestion.text) == suggestion.text);
        ++found;
      }
    }
    CHECK(found > 50);
  }
}

TEST_CASE("the field in use gets its whole phrase before restored ones get a pass") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  Composer composer(tiny_options(), {}, false);
  const SessionOptions options{{.threshold = 0, .min_chars = 1, .style = Style::kPhrase}};
  std::deque<Session> restored;
  for (int count = 0; count < 30; ++count) {
    restored.emplace_back(composer, options).set_context({"Lunch", random_text(random, 30), "Ada"});
    restored.back().edit("Thanks for the notes, we could ", "");
  }
  // Long enough for a call to be overdue.
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  Session in_use(composer, options);
  in_use.set_context({});
  in_use.edit("Let me ", "");
  while (in_use.view().is_pending) composer.step();
  CHECK(in_use.view().ghost.value_or(Suggestion{}).words.size() > 1);
  for (const Session& session : restored) CHECK(session.stats().passes == 0);

  // One that a thread waits for is no longer passed over.
  in_use.edit("Let me see ", "");
  restored.front().wait({});
  CHECK(in_use.view().is_pending);
  for (const Session& session : restored) CHECK_FALSE(session.wait({}).is_pending);
}

void use_at_random(Composer& composer, Draft& shared, uint32_t seed, std::atomic<uint64_t>& tickets,
                   std::atomic<uint64_t>& requests) {
  std::mt19937 random(seed);
  while (true) {
    Draft own(composer);
    own.set_context({"Lunch", random_text(random, 9), "Ada"});
    std::string typed;
    for (int step = 0; step < 12; ++step) {
      Draft& draft = random() % 2 == 0 ? own : shared;
      Call call{typed += random_text(random, 1), "", {.threshold = 0}, {}};
      if (random() % 3 == 0) call.deadline_ms = random() % 3;
      const auto action = random() % 20;
      if (action < 6) draft.request(call, ++tickets), ++requests;
      if (action >= 6 && action < 14) draft.ask(call);
      if (action == 14) draft.set_context({typed, "", ""});
      if (action == 15) composer.trim();
      if (action == 16) own.set_context({}, {.kind = FieldKind::kSecret});
      if (action == 17) composer.set_looks_ahead(random() % 4 != 0);
      if (action == 18) draft.reject(draft.stats().passes);
      if (action == 19) std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    if (random() % 2 == 0) own.close();
  }
}

TEST_CASE("each request is answered once, while eight threads race with each other and close") {
  for (uint32_t round = 0; round < 4; ++round) {
    Composer composer(tiny_options());
    Draft shared(composer);
    shared.set_context({});
    std::atomic<uint64_t> tickets = 0, requests = 0, other_errors = 0;
    std::vector<std::thread> threads;
    threads.reserve(8);
    for (uint32_t thread = 0; thread < 8; ++thread) {
      threads.emplace_back([&, thread] {
        try {
          use_at_random(composer, shared, round * 8 + thread, tickets, requests);
        } catch (const Error& error) {
          other_errors += error.kind() != ErrorKind::kState ? 1 : 0;
        }
      });
    }
    std::map<uint64_t, int> answers;
    while (const std::optional<Answer> answer = composer.next_answer()) {
      CHECK(++answers[answer->ticket] == 1);
      CHECK(answer->failure == nullptr);
      if (answers.size() == 300) composer.close();
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(answers.size() == requests.load());
    CHECK(other_errors.load() == 0);
  }
}

}  // namespace
}  // namespace ec
