// What keys do, with corrections that the test itself gives, on time or late.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "api/session/mirror.h"
#include "base/hash.h"
#include "base/text/graphemes.h"
#include "base/text/normalise.h"
#include "base/text/utf8.h"
#include "fixture.h"

namespace ec {
namespace {

using Slips = std::map<std::string, std::string>;

void apply_to(std::string& text, const Edit& edit) {
  REQUIRE(text.ends_with(edit.replaced));
  text.replace(text.size() - edit.replaced.size(), edit.replaced.size(), edit.text);
}

std::string keys_of(const Strokes& strokes) {
  Text keys;
  for (const Stroke& stroke : strokes) append_utf8(keys, stroke.key);
  return std::string(keys);
}

// A host, and a worker that answers when it is told to.
struct Field {
  explicit Field(Slips slips = {{"teh", "the"}, {"yuo", "you"}}) : slips(std::move(slips)) {}

  void report() {
    if (state.edit(state.read(text, after)) && state.awaits_correction())
      asked.emplace_back(state.revision(), text);
    for (const Undone& one : state.typist().take_undone()) undone.push_back(one);
  }

  void answer() {
    for (const auto& [revision, typed] : std::exchange(asked, {})) {
      Suggestions found;
      for (const auto& [slip, meant] : slips) {
        const bool is_longer = found.empty() || found[0].replaced.size() < slip.size();
        if (!(" " + typed).ends_with(" " + slip) || !is_longer) continue;
        found = {make_suggestion("", meant, 0.9)};
        found[0].replaced = slip;
        found[0].word_ids[0] = hash_bytes(slip);
      }
      state.receive_late(revision, found);
      state.receive_correction(revision, found);
    }
  }

  Edit edit_for(std::string_view key) { return state.press({key, {}, Keyboard::qwerty()}); }

  const std::string& hurry(std::string_view keys, bool waits = false) {
    for (size_t at = 0; at < keys.size(); at += character_at(keys, at).size) {
      if (waits) answer();
      apply_to(text, edit_for(keys.substr(at, character_at(keys, at).size)));
      report();
    }
    return text;
  }
  const std::string& type(std::string_view keys) { return hurry(keys, true); }

  void pick(std::string_view rest) {
    state.receive_candidates(state.revision(), {make_suggestion(text, rest, 0.5)});
    REQUIRE(state.pick(0));
    text += rest;
    report();
  }

  Presses presses() {
    const auto known = state.typist().presses();
    return known ? *known : Presses();
  }

  Slips slips;
  GhostState state{true, true};
  std::string text, after;
  std::vector<std::pair<uint64_t, std::string>> asked;
  std::vector<Undone> undone;
};

TEST_CASE("a key that ends a word corrects it, and no other does") {
  for (const std::string key : {" ", "\n", ".", ",", "?", ":", ")", "”", "\"", "—", "…"})
    CHECK(Field().type("so teh" + key) == "so the" + key);
  for (const std::string key : {"'", "’", "-", "@", "/", "_", "(", "3"})
    CHECK(Field().type("so teh" + key) == "so teh" + key);
  Field inside;
  inside.after = "ran";
  CHECK(inside.type("teh ") == "teh ");
}

TEST_CASE("a mark inside an address takes its correction back, which is no undoing") {
  for (const std::string typed : {"at teh.org", "at teh://x", "at teh.3", "at teh.TXT"}) {
    Field field;
    CHECK(field.type(typed) == typed);
    CHECK(keys_of(field.presses().last) == typed.substr(3));
    CHECK(field.type(" teh. So") == typed + " the. So");
    CHECK(field.undone.empty());

    Field hasty;
    hasty.hurry(typed);
    CHECK(hasty.type(" ") == typed + " ");
  }
}

TEST_CASE("late corrections are made by the next key, and Backspace takes them back") {
  Field field;
  CHECK(field.hurry("yuo saw teh café, é") == "yuo saw teh café, é");
  CHECK(field.type("t") == "you saw the café, ét");
  CHECK(field.presses().mended == 2);
  CHECK(field.type("\b") == "yuo saw teh café, é");
  CHECK(field.undone.size() == 2);
  CHECK(field.type("t") == "yuo saw teh café, ét");
}

TEST_CASE("a late correction is dropped once the writer has been back, or the text is another") {
  Field field;
  field.hurry("teh c");
  SUBCASE("Backspace") { field.hurry("\b\bx "); }
  SUBCASE("the cursor") {
    for (const char* text : {"te", "teh c"}) field.text = text, field.report();
  }
  SUBCASE("a pause") { field.state.pause(), field.report(); }
  SUBCASE("a new context") { field.state.restart(); }
  const std::string before = field.text;
  CHECK(field.type("a") == before + "a");
}

TEST_CASE("a correction may reach over the word before, and is undone as one") {
  Field field({{"thr", "the"}, {"the own", "their own"}});
  CHECK(field.type("on thr own") == "on the own");
  CHECK(keys_of(field.presses().earlier) == "thr ");
  CHECK(field.type(" ") == "on their own ");
  CHECK(field.presses().earlier.empty());
  CHECK(field.type("\b") == "on the own");
  REQUIRE(field.undone.size() == 1);
  CHECK(field.undone[0].typed == "on thr own");
  CHECK((keys_of(field.presses().last) == "own" && field.presses().earlier.empty()));
}

TEST_CASE("a late correction of two words follows what has become of the first") {
  Field field({{"teh", "the"}, {"teh cta", "the cat"}});
  field.hurry("teh cta i");
  const auto asked = field.asked;
  std::erase_if(field.asked, [](const auto& one) { return one.second != "teh"; });
  CHECK(field.type("s") == "the cta is");
  std::string wanted;
  SUBCASE("it stays mended") { wanted = "the cat isn"; }
  SUBCASE("it is undone") { wanted = field.hurry("\bs") + "n"; }
  field.asked = asked;
  CHECK(field.type("n") == wanted);
}

TEST_CASE("the strokes are those of the keys that wrote the text") {
  Field field(Slips{{"forthe", "for the"}});
  field.type("so forthe (wx\be\u0301");
  CHECK(keys_of(field.presses().last) == "(wé");
  CHECK(keys_of(field.presses().earlier) == "forthe ");
  CHECK(field.presses().earlier_size == 8);
  CHECK((field.presses().words == 2 && field.presses().mended == 1));
  field.report();
  field.edit_for("x");
  field.report();
  CHECK(keys_of(field.presses().last) == "(wé");
  field.type(" a b c d e f g h");
  CHECK((field.presses().words == 8 && field.presses().mended == 0));

  SUBCASE("two spaces") { field.type("  ab"); }
  SUBCASE("a mark") { field.type(", ab"); }
  SUBCASE("a word that the writer went back to") { field.type(" \b ab"); }
  SUBCASE("a pick") { field.pick("ello"), field.type(" ab"); }
  SUBCASE("pasted text") { field.text += "ello", field.report(), field.type(" ab"); }
  CHECK(keys_of(field.presses().last) == "ab");
  CHECK(field.presses().earlier.empty());
  field.state.pause();
  CHECK(!field.state.typist().presses());
}

TEST_CASE("a host may cut or respell its text, or report none of it") {
  Field field;
  for (size_t count = 0; count < 300; ++count) field.text += "é ab ";
  field.report();
  field.hurry("teh ");
  field.text = field.text.substr(field.text.size() - 1000, 999) + "\u00A0";
  field.report();
  CHECK(field.type("c").ends_with(" the\u00A0c"));

  field.type(" yuo");
  field.answer();
  for (const char* key : {" ", "\b", " ", "t", "e", "h", " "})
    apply_to(field.text, field.edit_for(key));
  CHECK(field.text.ends_with(" you teh "));
}

TEST_CASE("an edit that the host does not apply has no effect") {
  Field field;
  field.type("so teh");
  field.answer();
  CHECK(field.edit_for(" ") == Edit{"teh", "the "});
  field.report();
  CHECK(field.type("x\b ") == "so the ");
  CHECK(field.undone.empty());
}

TEST_CASE("a word that is typed again in its place stays, but not the start of another") {
  Field field(Slips{{"i", "I"}});
  CHECK(field.type("so i a\b\b\bit") == "so it");
  CHECK(field.undone.empty());
  CHECK(field.type("\b ") == "so i ");
  CHECK(field.undone.size() == 1);

  Field chat(Slips{{"i", "I"}});
  chat.type("i agree");
  chat.text.clear(), chat.report();
  CHECK(chat.type("i do") == "I do");
}

TEST_CASE("the space after a pick moves behind a mark, and is never doubled") {
  const auto after_pick = [](std::string_view keys, const char* after, bool adds_space) {
    Field field;
    field.after = after;
    field.type("t");
    field.pick("eh");
    if (adds_space) field.text += ' ', field.report();
    return (adds_space ? field.type(keys) : field.type(" " + std::string(keys))) + "|" + after;
  };
  for (const bool adds_space : {false, true}) {
    CHECK(after_pick("?! So", "", adds_space) == "teh?! So|");
    CHECK(after_pick(" a", "", adds_space) == "teh a|");
    CHECK(after_pick("  a", "", adds_space) == "teh  a|");
    CHECK(after_pick("a .", "", adds_space) == "teh a .|");
    CHECK(after_pick(" ", " end", adds_space) == "teh| end");
    CHECK(after_pick("a", " end", adds_space) == "teh a| end");
    CHECK(after_pick(",a", " end", adds_space) == "teh, a| end");
  }
}

TEST_CASE("Backspace deletes what a person sees as one character, also in secret") {
  for (const std::string last : {"a", "\r\n", "e\u0301", "👍🏽", "👩‍👩‍👧", "🇫🇷", "1️⃣",
                                 "❤️", "\u1112\u1161\u11AB"}) {
    Mirror open({}), secret({});
    secret.set_secret(true);
    for (Mirror* mirror : {&open, &secret}) mirror->edit("so 🇩🇪" + last, "");
    CHECK(open.press("\b") == Edit{Text(last), ""});
    const Text stand_in = secret.press("\b").replaced;
    CHECK((stand_in.size() == last.size() && count_characters(stand_in) == count_characters(last)));
    CHECK((last == "\r\n" || std::string_view(stand_in) != last));
  }
  CHECK(Mirror({}).press("\b") == Edit());
}

// Each correction here only gives a word capitals, so all text can be checked against the keys.
TEST_CASE("no text is lost, whatever is pressed, picked and moved, and whenever answers come") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const std::vector<std::string> keys = {"a", "a", "b", "b",    "é",    " ", " ",
                                         " ", ".", ",", "\r\n", "👍🏽", "\b"};
  size_t mends = 0, late = 0, undos = 0;
  for (size_t round = 0; round < 100; ++round) {
    Field field({{"a", "A"}, {"ab", "AB"}, {"é", "É"}, {"b a", "B A"}, {"A b", "A B"}});
    std::optional<std::string> before_mend;
    bool is_after_pick = false;
    for (size_t turn = 0; turn < 200; ++turn) {
      const size_t move = random() % 40;
      const std::string before = field.text;
      if (move < 12) {
        field.answer();
      } else if (move == 12 && !before.empty() && field.state.view().candidates.empty()) {
        field.text.resize(before.size() - last_grapheme(before).size());
        field.after.insert(0, before.substr(field.text.size()));
        field.report();
        before_mend.reset();
      } else if (move == 13) {
        field.text += std::exchange(field.after, "") + "b";
        field.report();
        field.pick("b");
        is_after_pick = true;
        before_mend.reset();
      } else if (move == 14) {
        field.edit_for(keys[random() % keys.size()]);
        field.report();
      } else if (const std::string& key = keys[random() % keys.size()]; key == "\b") {
        field.hurry(key);
        undos += before_mend ? 1 : 0;
        const std::string shorter = before.substr(0, before.size() - last_grapheme(before).size());
        REQUIRE(fold_case(field.text) == fold_case(shorter));
        if (before_mend) REQUIRE(field.text == *std::exchange(before_mend, std::nullopt));
      } else {
        const Edit edit = field.edit_for(key);
        apply_to(field.text, edit);
        field.report();
        Text got = fold_case(field.text), wanted = fold_case(before + key);
        if (is_after_pick) std::erase(got, ' '), std::erase(wanted, ' ');
        REQUIRE(got == wanted);
        const auto capitals = [](const std::string& text) {
          return std::ranges::count_if(text, [](char byte) { return byte == 'A' || byte == 'B'; });
        };
        const bool is_word_key = key == "a" || key == "b" || key == "é";
        // A key after a mark may also take a correction back, which Backspace does not make again.
        const bool has_mended = capitals(field.text) > capitals(before) && !before.ends_with('.');
        before_mend = has_mended ? std::optional(before) : std::nullopt;
        mends += has_mended ? 1 : 0;
        late += has_mended && is_word_key ? 1 : 0;
        is_after_pick = is_after_pick && !is_word_key;
      }
      REQUIRE(normalise(field.text).ends_with(keys_of(field.presses().last)));
    }
  }
  CHECK(std::min({mends, late, undos}) > 10);
}

TEST_CASE("the correction of a word that has ended is not superseded, and keeps the view pending") {
  Composer composer(tiny_options(), {}, false);
  const auto superseded = [&](bool presses) {
    Session session(composer, {.corrects = true});
    session.set_context({});
    session.edit("so teh", "");
    if (presses) session.press(" ");
    session.edit("so teh ", "");
    session.dismiss();
    CHECK(session.view().is_pending == presses);
    CHECK(!session.wait({}).is_pending);
    return session.stats().superseded;
  };
  CHECK(superseded(false) == superseded(true) + 1);
}

TEST_CASE("a session keeps in step with a mirror that hears of a correction later") {
  Field worker;
  Mirror mirror({.corrects = true});
  const auto press = [&](std::string_view key) {
    worker.answer();
    const Edit edit = mirror.press(key);
    CHECK(worker.state.press({key, {}, Keyboard::qwerty()}, &edit) == edit);
    apply_to(worker.text, edit);
    mirror.edit(worker.text, "");
    worker.report();
  };
  for (const char* key : {"t", "e", "h", " ", "c"}) press(key);
  CHECK(worker.text == "teh c");
  mirror.show(worker.state.view(), worker.state.typist().late());
  press("a");
  CHECK((worker.text == "the ca" && keys_of(worker.presses().earlier) == "teh "));
  press("\b");
  CHECK((worker.text == "teh c" && worker.undone.size() == 1));
}

}  // namespace
}  // namespace ec
