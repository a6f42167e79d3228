#include <doctest/doctest.h>

#include <atomic>
#include <random>
#include <string>
#include <thread>

#include "api/session/composer.h"
#include "base/text/units.h"
#include "fixture.h"
#include "scratch.h"
#include "sources/profile/recall.h"

namespace ec {
namespace {

Text random_words(std::mt19937& random, size_t count) {
  static const std::vector<Text> kWords = {" the", " them", " a", ",", "\n", " Zbigniewa", "好"};
  Text text;
  while (count-- > 0) text += kWords[random() % kWords.size()];
  return text;
}

// Three people, as bits.
Addressees people_of(unsigned bits) {
  Addressees people;
  for (const unsigned bit : {1U, 2U, 4U}) {
    if ((bits & bit) != 0) people.push_back({.address = (2 * bit) + 1, .name = 0});
  }
  return people;
}

// `told` has the people of each mail with the text.
bool is_for(unsigned readers, const std::vector<unsigned>& told) {
  unsigned all = 0;
  for (size_t at = 0; at < told.size(); ++at) {
    all |= told[at];
    for (const unsigned earlier : std::span(told).first(at)) {
      const unsigned both = earlier & told[at];
      if (earlier == 0 || told[at] == 0 || (both != earlier && both != told[at])) return true;
    }
  }
  return readers != 0 && (readers & all) == readers;
}

TEST_CASE("counts are those of a plain search under the audience, however the mail was added") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  Mails mails;
  std::vector<unsigned> sent_to;
  Ngrams ngrams;
  size_t withheld = 0, allowed = 0;
  for (int turn = 0; turn < 150; ++turn) {
    sent_to.push_back(random() % 2 == 0 ? 1 : random() % 8);
    // The last sentence keeps the end from passing for a sign-off.
    const Text body = random_words(random, 1 + random() % 60) + " ?";
    mails.push_back(make_wiped<Mail>(Mail{"", "", body, people_of(sent_to.back())}));
    ngrams = ngrams.plus({&mails.back(), 1});
    const Text run = random_words(random, 1 + turn % 5);
    const Wiped<std::string_view> sought = units_of(run);
    size_t count = 0;
    std::vector<unsigned> told;
    for (size_t number = 0; number < mails.size(); ++number) {
      const Wiped<std::string_view> units = units_of(mails[number]->body);
      const size_t before = count;
      for (size_t at = 0; at + sought.size() <= units.size(); ++at) {
        count += std::ranges::equal(std::span(units).subspan(at, sought.size()), sought) ? 1 : 0;
      }
      if (count > before) told.push_back(sent_to[number]);
    }
    const Ngrams at_once = Ngrams().plus(mails);
    for (unsigned readers = 0; readers < 8; ++readers) {
      const size_t expected = is_for(readers, told) ? count : 0;
      withheld += expected < count ? 1 : 0;
      allowed += expected > 0 ? 1 : 0;
      for (const Ngrams& all : {ngrams, at_once}) {
        const Ngrams own = all.for_draft(people_of(readers));
        CHECK(History(run).places(own, sought.size()).count() == expected);
      }
    }
  }
  CHECK(withheld > 50);
  CHECK(allowed > 50);
}

TEST_CASE("counts hold where mail repeats, at any size") {
  const Text sentence = " and so the same words go on";
  for (const size_t times : {1, 3, 40, 3000}) {
    Text body;
    for (size_t turn = 0; turn < times; ++turn) body += sentence;
    const Mails mails(2, make_wiped<Mail>(Mail{"", "", body + " ?", {}}));
    const Ngrams ngrams = Ngrams().plus(mails);
    const auto count = [&](const Text& run) {
      return ngrams.unfiltered().then(Ngrams::pattern_of(units_of(run))).count();
    };
    CHECK(count(sentence) == 2 * times);
    CHECK(count(sentence + " and") == 2 * (times - 1));
  }
}

TEST_CASE("a merge of newer mail leaves the earlier mail indexed") {
  const Scratch scratch, elsewhere;
  Store own(folder_storage(scratch.folder)), other(folder_storage(elsewhere.folder));
  const auto learn = [](Store& store, const char* text) {
    store.learn(store.try_turn(), {make_wiped<Mail>(scrub({text, "", "", ""}).value())});
  };
  learn(own, "The first mail is about a boat.");
  learn(other, "The second is about a harbour.");
  Export newer{other.contents(), {}};
  Mail later = *newer.contents.mails.front();
  later.date += 1000;
  newer.contents.mails = {make_wiped<Mail>(later)};
  const uint64_t revision = own.revision();
  CHECK(own.merge(own.try_turn(), newer).mails == 1);
  CHECK(own.revision() == revision);
  CHECK(own.forget(own.try_turn(), Eraser("boat")).mails == 1);
  CHECK(own.revision() != revision);
}

TEST_CASE("remembered pre-tokens give the same tokens") {
  const Model model(tiny_options());
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  RecentPretokens recent;
  for (int turn = 0; turn < 300; ++turn) {
    Text text = random_words(random, 20);
    // Enough words that they push each other out, and some too long to be kept.
    for (int letter = 0; letter < 400; ++letter)
      text += random() % (2 + turn % 20) == 0 ? ' ' : static_cast<char>('a' + random() % 26);
    for (int again = 0; again < 2; ++again)
      REQUIRE(model.tokenizer.encode_start(text, text.size(), &recent) ==
              model.tokenizer.encode(text));
    if (turn % 100 == 0) recent.wipe();
  }
}

struct Picking {
  Scratch scratch;
  std::shared_ptr<const Model> model = std::make_shared<const Model>(tiny_options());
  std::shared_ptr<Profile> profile = open_profile(model, folder_storage(scratch.folder));

  void pick(const char* before, const char* word) const {
    profile->record({Lesson::Kind::kPick, make_wiped<Envelope>(), before, word, "."});
  }
  void learn(std::string_view text) const {
    open_without_model(folder_storage(scratch.folder))->learn({text, "", "", ""});
    profile->current();
  }
  static Counts forget(Profile& from, std::string_view text) {
    Counts counts;
    from.write(Effect::kForgets, [&](Store& store, const Store::Turn& turn) {
      counts = store.forget(turn, Eraser(text));
    });
    return counts;
  }

  // As a new process finds it.
  double mass_of(std::string_view before, std::string_view begun, std::string_view unit) const {
    profile->try_save();
    const size_t width = model->bundle.shape().hidden;
    Recall recall(model->kernels, width, model->manifest().fitted.memory);
    const auto offers =
        recall.offers(*open_profile(model, folder_storage(scratch.folder))->current(),
                      {before, begun, SimHash(simhash_words(width)), 0.5});
    const auto found = std::ranges::find(offers->best, unit, &Offers::Offer::unit);
    return found == offers->best.end() ? 0 : found->mass;
  }
};

TEST_CASE_FIXTURE(Picking,
                  "a pick counts most after the same words, and more when it is repeated") {
  pick("Then we will ", "settle");
  CHECK(profile->current()->forget_id != 0);
  const double once = mass_of("So we will", " ", " settle");
  CHECK(once > mass_of("They will", " ", " settle"));
  CHECK(mass_of("They will", " se", " settle") > mass_of("Let us", " se", " settle"));
  CHECK(mass_of("Let us", " se", " settle") > 0);
  CHECK(mass_of("Done.", " Se", " Settle") > 0);
  pick("we will ", "settle");
  CHECK(mass_of("So we will", " ", " settle") > once);
}

TEST_CASE_FIXTURE(Picking, "a pick is no mail, and outlasts the forgetting of other words") {
  learn("Ask Zbigniewa about it.");
  pick("we will ", "settle");
  pick("Tell Zbigniewa ", "tonight");
  CHECK(mass_of("See you", " to", " tonight") > 0);
  const Counts gone = forget(*profile, "zbigniewa");
  CHECK((gone.mails == 1 && gone.picks == 1));
  CHECK(mass_of("See you", " to", " tonight") == 0);
  CHECK(mass_of("Let us", " se", " settle") > 0);
  CHECK(open_without_model(folder_storage(scratch.folder))->erase().picks == 1);
  CHECK(mass_of("Let us", " se", " settle") == 0);
}

TEST_CASE_FIXTURE(Picking, "a pick that is not saved yet is forgotten too") {
  learn("Ask them about it.");
  pick("we will ", "settle");
  SUBCASE("here") { forget(*profile, "settle"); }
  SUBCASE("by another process") {
    forget(*open_profile(model, folder_storage(scratch.folder)), "settle");
  }
  CHECK(mass_of("Let us", " se", " settle") == 0);
}

// Empty if it is not kept.
Text kept_pick(const char* before, const char* word, const char* after = "",
               const char* subject = "") {
  const Lesson lesson{Lesson::Kind::kPick, make_wiped<Envelope>(Envelope{subject, {}, {}}), before,
                      word, after};
  const Picks picks = judged({&lesson, 1}).picks;
  return picks.empty() ? Text() : text_of(picks.front());
}

TEST_CASE("a pick is scrubbed as mail is") {
  CHECK(kept_pick("My password is ", "sunshine").empty());
  CHECK(kept_pick("The password for Zbigniewa should ", "be").empty());
  CHECK(kept_pick("Write to ann@example.com ", "today").empty());
  CHECK(kept_pick("Hi,\n> they said ", "nothing").empty());
  CHECK(kept_pick("Take the ", "A4").empty());
  CHECK(kept_pick("It is ", "marmalade", ".", "Router password").empty());
  CHECK(kept_pick("It is ", "marmalade", ".", "Breakfast") == "it is marmalade");
  CHECK(kept_pick("Hello. We need 12 ", "chairs") == "need 00 chairs");
}

TEST_CASE("the rest of its sentence judges a pick") {
  CHECK(kept_pick("Quillfeather is ", "my", " password.").empty());
  CHECK(kept_pick("", "Marmalade", " is the password").empty());
  CHECK(kept_pick("Quillfeather is ", "my", " cat.") == "quillfeather is my");
  CHECK(kept_pick("Quillfeather is ", "my") == "[...] is my");
}

TEST_CASE("threads of two composers learn, forget and type on one profile") {
  const Scratch scratch;
  Composer one(tiny_options(), scratch.folder), other(tiny_options(), scratch.folder);
  std::atomic<size_t> found = 0;
  const auto work = [&](Composer& composer, uint32_t seed) {
    std::mt19937 random(seed);
    for (int turn = 0; turn < 25; ++turn) {
      composer.learn({random_words(random, 30), "", "", ""});
      Draft draft(composer);
      draft.set_context({});
      found +=
          draft.ask({random_words(random, 6), "", {.threshold = 0, .min_chars = 1}, {}}).size();
      draft.accept({});
      if (turn % 6 == 0) composer.forget("Zbigniewa");
      if (turn == 12) {
        while (composer.has_mail_to_hash())
          std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
      draft.close();
    }
  };
  {
    const std::jthread a(work, std::ref(one), 1), b(work, std::ref(one), 2),
        c(work, std::ref(other), 3), d(work, std::ref(other), 4);
  }
  CHECK(found > 50);
  Store store(folder_storage(scratch.folder));
  store.refresh();
  CHECK(store.mails().size() == 100);
}

}  // namespace
}  // namespace ec
