#include "language/pii/labels.h"

#include "language/pii/lexicon.h"

namespace ec::pii {
namespace {

// In the order of the sections below.
enum LabelWord : uint8_t { kOfReference, kNumbered, kOfVersion, kOfPlace, kNumber, kCopula };

constexpr int kMostLabelWords = 4;

}  // namespace

Label label_before(const PlainText& text, size_t at) {
  static const Lexicon words(
      "labels", {"reference", "reference with a number", "version", "place", "number", "is"});
  bool is_numbered = false, is_stated = false;
  for (int count = 0; count < kMostLabelWords; ++count) {
    size_t end = text.skip_back(at, [](char c) { return one_of(c, " #:-("); }, 4);
    const std::string_view gap = text.slice(end, at);
    const bool has_dot = text[end - 1] == '.';
    if (has_dot) --end;
    at = text.skip_back(end, letter, 16);
    const auto word = words.word_at(text, at);
    if (!word || word.end != end || (has_dot && word.section != kNumber)) break;
    is_numbered |= word.section == kNumber || gap.find('#') != gap.npos;
    is_stated |= word.section == kCopula || gap.find(':') != gap.npos;
    if (word.section == kNumber || word.section == kCopula) continue;
    if (word.section == kOfVersion) return Label::kVersion;
    // "The PIN for the order is 4821" gives no order's number.
    const bool opens_line = at == 0 || text[at - 1] == '\n';
    if (!is_numbered && ((is_stated && !opens_line) || word.section == kNumbered)) break;
    return word.section == kOfPlace ? Label::kPlace : Label::kReference;
  }
  return Label::kNone;
}

}  // namespace ec::pii
