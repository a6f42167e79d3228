// Walks from a cue ("password", "account") over its linking words ("number is") to the value.
#include "language/pii/lexicon.h"
#include "language/pii/scanners.h"

namespace ec::pii {
namespace {

// In the order of the sections below.
enum Cue : uint8_t {
  kPassword,
  kPassphrase,
  kMaybePassword,
  kCode,
  kKey,
  kMaybeKey,
  kPhone,
  kExtension,
  kCard,
  kAccount,
  kGovernmentId,
  kAddress,
  kMaybeAddress,
  kCorner,
  kPostcode,
  kNoCue,
};

const Lexicon& cues() {
  static const Lexicon lexicon(
      "cues", {"password", "passphrase", "maybe password", "code", "key", "maybe key", "phone",
               "phone extension", "card", "account", "government id", "address", "maybe address",
               "corner", "postcode", "no cue"});
  return lexicon;
}

enum Link : uint8_t { kIs, kTo, kFiller, kOwner };

const Lexicon& links() {
  static const Lexicon lexicon("cues", {"link: is", "link: to", "link: filler", "link: owner"});
  return lexicon;
}

// What stands between the cue and a possible value.
struct Path {
  bool near = true;     // only linking words, since the cue or the last "is" or "to"
  bool stated = false;  // "is" or a colon, and the cue is its subject
  bool directed = false;
  bool on_topic = true;  // no other word, or only "for the portal"
};

constexpr int kMaxSteps = 10;

// "I changed my password to": a value follows, unlike in "use your password to".
bool follows_setting_verb(const PlainText& text, size_t at) {
  static const Lexicon verbs("cues", {"setting verb"});
  for (int words = 0; words < 3 && text[at - 1] == ' '; ++words) {
    at = text.skip_back(at - 1, letter, 16);
    if (verbs.word_at(text, at)) return true;
  }
  return false;
}

PiiSpan value_at(const PlainText& text, size_t at, Cue cue, const Path& path) {
  const auto until = [&](size_t end, PiiKind kind) { return PiiSpan{at, end, kind}; };
  const auto number = [&](size_t min_digits, PiiKind kind) {
    return until(cued_number_end(text, at, min_digits), kind);
  };
  const SecretForm form = path.stated ? SecretForm::kWord : SecretForm::kOdd;
  switch (cue) {
    case kPassword:
      return secret_at(text, at, form, PiiKind::kPassword);
    case kPassphrase:
      return secret_at(text, at, path.stated ? SecretForm::kPhrase : form, PiiKind::kPassword);
    case kMaybePassword:
      if (!path.stated) return {};
      return secret_at(text, at, SecretForm::kOdd, PiiKind::kPassword);
    case kCode:
      if (!path.on_topic && !path.stated) return {};
      return secret_at(text, at, SecretForm::kCode, PiiKind::kCode);
    case kKey:
      return secret_at(text, at, form, PiiKind::kKey);
    case kMaybeKey:
      if (!path.stated || text.skip(at, visible, 6) < at + 6) return {};
      return secret_at(text, at, SecretForm::kCode, PiiKind::kKey);
    case kPhone:
      return number(6, PiiKind::kPhone);
    case kExtension:
      return path.on_topic && !path.directed ? number(3, PiiKind::kPhone) : PiiSpan{};
    case kCard:
      return number(path.on_topic ? 4 : 8, PiiKind::kCard);
    case kAccount:
      return number(path.on_topic ? 4 : 8, PiiKind::kAccount);
    case kGovernmentId:
      return number(path.on_topic ? 4 : 7, PiiKind::kGovernmentId);
    case kAddress:
      if (const size_t end = cued_chinese_street_end(text, at)) {
        return until(end, PiiKind::kStreetAddress);
      }
      return until(street_end(text, at, path.on_topic ? AddressCue::kSure : AddressCue::kLikely),
                   PiiKind::kStreetAddress);
    case kMaybeAddress:
      if (!path.directed) return {};
      return until(street_end(text, at, AddressCue::kLikely), PiiKind::kStreetAddress);
    case kPostcode:
      return until(path.on_topic ? postcode_end(text, at) : 0, PiiKind::kStreetAddress);
    default:
      return {};
  }
}

// Steps over spaces and linking punctuation. Returns 0 where the sentence or the paragraph ends.
size_t skip_gap(const PlainText& text, size_t at, Path& path) {
  int lines = 0;
  for (const size_t limit = at + 12; at < limit; ++at) {
    const char c = text[at];
    if (c == ':' || c == '=' || (c == '-' && blank(text[at + 1]))) {
      path.near = true;
      path.stated = path.on_topic;
    } else if (c == '\n') {
      if (++lines > (path.stated ? 2 : 1)) return 0;
      // After a blank line a plain word is more likely the next paragraph.
      if (lines == 2) path.stated = false;
    } else if (one_of(c, "\"'") && !blank(text[at - 1]) && one_of(text[at + 1], ":=")) {
      continue;  // closes a quoted field name
    } else if (c != ' ' && !(one_of(c, "#>)") && !letter(text[at + 1]))) {
      break;
    }
  }
  return at < text.size() ? at : 0;
}

PiiSpan value_after(const PlainText& text, size_t cue_begin, size_t at, Cue cue) {
  Path path;
  bool in_owner = false;
  // "Card no. 1234", "Tel. 555 0100", and "my card. Number is 1234".
  if (text[at] == '.' && cue >= kPhone && cue <= kGovernmentId) ++at;
  for (int steps = 0; steps < kMaxSteps && (at = skip_gap(text, at, path)) != 0; ++steps) {
    const auto link = links().word_at(text, at);
    const bool is_link = link && (wide(text[at]) || !visible(text[link.end]) ||
                                  one_of(text[link.end], ".,:#=\"") || link.section == kFiller);
    if (is_link && !(cue <= kMaybeKey && alnum(text[link.end]) && !wide(text[at]))) {
      at = link.end;
      if (link.section == kIs) {
        path.near = true;
        path.stated = path.on_topic;
      } else if (link.section == kTo) {
        path.near = path.directed = true;
        path.stated = path.on_topic && follows_setting_verb(text, cue_begin);
        in_owner = !path.stated;
      } else if (link.section == kOwner) {
        in_owner = !path.stated;
        path.on_topic = path.on_topic && in_owner;
        path.near = path.stated = false;
      } else if (text[at] == '.' && !letter(text[at + 2])) {
        ++at;  // "no."
      }
      continue;
    }
    if (path.near) {
      const PiiSpan span = value_at(text, at, cue, path);
      if (span.end > span.begin) return span;
    }
    if (wide(text[at])) return {};
    at = text.skip(at, [](char c) { return visible(c) && c != ':' && c != '='; }, 64);
    if (one_of(text[at - 1], ".!?;") || text[at] == kSymbol) return {};
    const bool on_topic = path.on_topic && in_owner && !path.stated && text[at - 1] != ',';
    path = {.near = false, .on_topic = on_topic};
  }
  return {};
}

// "hunter2 is my password", "use 4821 as the PIN".
PiiSpan value_before(const PlainText& text, size_t at, Cue cue) {
  static const Lexicon leads("cues", {"link: backwards"});
  for (int words = 0; words < 5 && text[at - 1] == ' '; ++words) {
    at = text.skip_back(at - 1, letter, 16);
    if (!leads.word_at(text, at) || text[at - 1] != ' ') continue;
    const size_t begin = text.skip_back(at - 1, visible, 128);
    if (cue == kCode) {
      return digit(text[begin]) ? secret_at(text, begin, SecretForm::kCode, PiiKind::kCode)
                                : PiiSpan{};
    }
    return secret_at(text, begin, SecretForm::kOdd, PiiKind::kPassword);
  }
  return {};
}

}  // namespace

void find_cued(const PlainText& text, Spans& spans) {
  const Lexicon& lexicon = cues();
  const auto add = [&](const PiiSpan& span) {
    if (span.end > span.begin) spans.push_back(span);
  };
  for (size_t at = 0; at < text.size();) {
    if (!letter(text[at]) && !wide(text[at])) {
      ++at;
      continue;
    }
    const auto match = lexicon.word_at(text, at);
    if (!match) {
      at = wide(text[at]) ? at + 1 : text.skip(at, letter);
      continue;
    }
    const auto cue = static_cast<Cue>(match.section);
    PiiSpan value{};
    if (cue == kCorner) {
      value = {at, corner_end(text, match.end + 1), PiiKind::kStreetAddress};
      if (text.has(at - 4, "the ")) value.begin -= 4;
    } else if (cue != kNoCue && (cue > kMaybeKey || !digit(text[match.end]) || wide(text[at]))) {
      value = value_after(text, at, match.end, cue);
    }
    add(value);
    if (cue == kPassword || cue == kCode) add(value_before(text, at, cue));
    at = match.end;
  }
}

}  // namespace ec::pii
