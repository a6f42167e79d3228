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

TEST_CASE("counts are those of a plain search, however the mail was added") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  Mails mails;
  Ngrams ngrams;
  for (int turn = 0; turn < 150; ++turn) {
    mails.push_back(make_wiped<Mail>(Mail{"", "", random_words(random, 1 + random() % 60)}));
    ngrams = ngrams.plus({&mails.back(), 1});
    const Text run = random_words(random, 1 + turn % 4);
    const Wiped<std::string_view> sought = units_of(run);
    size_t expected = 0;
    for (const auto& mail : mails) {
      const Wiped<std::string_view> units = units_of(mail->body);
      for (size_t at = 0; at + sought.size() <= units.size(); ++at) {
        expected += std::ranges::equal(std::span(units).subspan(at, sought.size()), sought) ? 1 : 0;
      }
    }
    CHECK(History(run).places(ngrams, sought.size()).count() == expected);
    CHECK(History(run).places(Ngrams().plus(mails), sought.size()).count() == expected);
  }
}

struct Picking {
  Scratch scratch;
  std::shared_ptr<const Model> model = std::make_shared<const Model>(tiny_options());
  std::shared_ptr<Profile> profile = open_profile(model, folder_storage(scratch.folder));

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
  profile->record_pick("Then we will ", "settle");
  CHECK(profile->current()->forget_id != 0);
  const double once = mass_of("So we will", " ", " settle");
  CHECK(once > mass_of("They will", " ", " settle"));
  CHECK(mass_of("They will", " se", " settle") > mass_of("Let us", " se", " settle"));
  CHECK(mass_of("Let us", " se", " settle") > 0);
  CHECK(mass_of("Done.", " Se", " Settle") > 0);
  profile->record_pick("we will ", "settle");
  CHECK(mass_of("So we will", " ", " settle") > once);
}

TEST_CASE_FIXTURE(Picking, "a pick is no mail, and outlasts the forgetting of other words") {
  profile->learn({"Ask Zbigniewa about it.", "", "", ""});
  profile->record_pick("we will ", "settle");
  profile->record_pick("Tell Zbigniewa ", "tonight");
  CHECK(mass_of("See you", " to", " tonight") > 0);
  CHECK(profile->forget("zbigniewa") == 1);
  CHECK(mass_of("See you", " to", " tonight") == 0);
  CHECK(mass_of("Let us", " se", " settle") > 0);
  CHECK(profile->forget(std::nullopt) == 1);
  CHECK(mass_of("Let us", " se", " settle") == 0);
}

TEST_CASE_FIXTURE(Picking, "a pick that is not saved yet is forgotten too") {
  profile->learn({"Ask them about it.", "", "", ""});
  profile->record_pick("we will ", "settle");
  SUBCASE("here") { profile->forget("settle"); }
  SUBCASE("by another process") {
    open_profile(model, folder_storage(scratch.folder))->forget("settle");
  }
  CHECK(mass_of("Let us", " se", " settle") == 0);
}

TEST_CASE("a pick is scrubbed as mail is") {
  CHECK_FALSE(scrub_pick("My password is ", "sunshine"));
  CHECK_FALSE(scrub_pick("The password for Zbigniewa should ", "be"));
  CHECK_FALSE(scrub_pick("Write to ann@example.com ", "today"));
  CHECK_FALSE(scrub_pick("Hi,\n> they said ", "nothing"));
  CHECK_FALSE(scrub_pick("Take the ", "A4"));
  const Pick pick = scrub_pick("Hello. We need 12 ", "chairs").value_or(Pick{});
  CHECK(as_mail(pick).body == "need 00 chairs");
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
  Store store(scratch.folder);
  store.refresh();
  CHECK(store.mails().size() == 100);
}

}  // namespace
}  // namespace ec
