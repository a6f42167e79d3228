// The session's state machine, with answers in an order that no scheduler would choose.
#include "api/session/ghost.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <thread>

#include "api/session/session.h"
#include "api/session/spelling.h"
#include "fixture.h"

namespace ec {
namespace {

struct Late {
  uint64_t revision;
  Text typed;
  Text text;
  bool is_final;
};

Text random_words(std::mt19937& random) {
  Text text;
  for (size_t words = 1 + random() % 3; words > 0; --words) text += random() % 2 ? " aé" : " ab";
  return text;
}

Text ghost_of(const GhostState& state) {
  return state.view().ghost ? state.view().ghost->text : "";
}

TEST_CASE("ghost text is never stale and never flickers, however late answers come") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  GhostState state(false);
  Text typed = "so";
  std::vector<Late> answers;
  bool is_hidden = true;
  size_t grown = 0, shrunk = 0, dropped = 0;
  const auto edit = [&](const Text& text) {
    typed = text;
    if (!state.edit({typed, {}})) return;
    is_hidden = false;
    const Text words = random_words(random);
    answers.push_back({state.revision(), typed, words.substr(0, words.find(' ', 1)), false});
    answers.push_back({state.revision(), typed, words, true});
  };
  for (size_t turn = 0; turn < 20000; ++turn) {
    const Text before = ghost_of(state);
    const size_t move = random() % 20;
    if (move < 3 && before.size() > 2) {
      const size_t size = before.starts_with("é") ? 2 : 1;
      edit(typed + before.substr(0, size));
      REQUIRE(ghost_of(state) == before.substr(size));
      ++shrunk;
    } else if (move < 6) {
      edit(typed.substr(0, 2) + random_words(random) + (typed.ends_with('x') ? "y" : "x"));
      REQUIRE(ghost_of(state).empty());
      REQUIRE(state.view().is_pending);
    } else if (move == 6) {
      random() % 2 ? state.pause() : void(state.dismiss());
      is_hidden = true;
      REQUIRE(state.view() == View());
    } else if (!answers.empty()) {
      const auto late = answers.begin() + static_cast<ptrdiff_t>(random() % answers.size());
      const bool counts = late->revision == state.revision() && state.view().is_pending;
      state.receive_ghost(late->revision, {make_suggestion(late->typed, late->text, 0.5)},
                          late->is_final);
      REQUIRE(ghost_of(state) == (counts && late->text.starts_with(before) ? late->text : before));
      REQUIRE(!(is_hidden && state.view().ghost));
      grown += !before.empty() && ghost_of(state) != before ? 1 : 0;
      dropped += counts ? 0 : 1;
      answers.erase(late);
    }
  }
  CHECK(std::min({grown, shrunk, dropped}) > 100);
}

Suggestion replacing(std::string_view word, std::string_view text) {
  Suggestion suggestion = make_suggestion("so ", text, 0.9);
  suggestion.replaced = word;
  return suggestion;
}

TEST_CASE("a correction and a replacing candidate go with any edit, and a late one is dropped") {
  GhostState state(true, true);
  state.edit({"so teh", {}, "so teh"});
  const uint64_t revision = state.revision();
  state.receive_ghost(revision, {make_suggestion("so teh", " end", 0.5)}, true);
  state.receive_candidates(revision, {replacing("teh", "the")});
  CHECK(state.view().is_pending);
  state.receive_correction(revision, {replacing("teh", "the")});
  CHECK((state.view().correction && !state.view().is_pending));

  SUBCASE("the replacement's first letter") { state.edit({"so teht", {}, "so teht"}); }
  SUBCASE("an invisible character") {
    state.edit({"so teh", {}, "so teh\u200B"});
    CHECK(ghost_of(state) == " end");
  }
  state.receive_correction(revision, {replacing("teh", "the")});
  CHECK((!state.view().correction && state.view().candidates.empty()));
}

TEST_CASE("what is replaced is spelled as the host spells it") {
  CHECK(end_as_spelled("a \u200Bcafe\u0301\uFEFF", "café") == "cafe\u0301\uFEFF");
  CHECK(end_as_spelled("so it\r\n", "it\n") == "it\r\n");
  Suggestions cut{replacing("teh", "the"), make_suggestion("so teh", "ran", 0.1)};
  respell(cut, "eh");
  CHECK((cut.size() == 1 && cut.front().text == "ran"));
}

TEST_CASE("every call of a session may race with every other") {
  Composer composer(tiny_options());
  Session session(composer, {{.threshold = 0, .min_chars = 1, .style = Style::kPhrase}, 2, true});
  session.set_context({});
  session.listen(1);
  std::thread listener([&] {
    while (composer.next_answer()) session.view();
  });
  const auto use = [&](unsigned seed) {
    std::mt19937 random(seed);
    for (size_t turn = 0; turn < 150; ++turn) {
      session.edit(random_words(random) + " ", turn % 7 == 0 ? " more" : "");
      if (turn % 3 == 0) session.wait(1);
      if (turn % 5 == 0) session.take(1), session.pick(0), session.dismiss();
      if (turn % 4 == 0) session.correct(), session.undo();
      if (turn % 11 == 0) session.pause();
      if (turn % 13 == 0) session.set_context({random_words(random), {}, "Ada", "Bo"});
    }
  };
  std::thread other(use, 1);
  use(2);
  other.join();
  session.edit("we could ", "");
  CHECK(session.wait({}).ghost);
  composer.close();
  listener.join();
  CHECK(session.view() == View());
}

}  // namespace
}  // namespace ec
