#include "sources/profile/lessons.h"

#include <algorithm>

#include "base/text/utf8.h"
#include "base/text/words.h"
#include "sources/profile/scrub.h"

namespace ec {
namespace {

constexpr size_t kAnchorBytes = 48;
constexpr size_t kBytesAfterLesson = 400;

// Its sentence, up to the end of the word. Empty where a mail would not keep all of that.
Text kept_sentence(const Lesson& lesson) {
  const Text text = lesson.before + lesson.word;
  const Text sentence = flattened(trimmed(last_sentence(text)));
  const auto scrubbed = [&](std::string_view draft) {
    return scrub_body(draft, lesson.envelope->subject, lesson.envelope->previous);
  };
  const bool stays =
      scrubbed(text).ends_with(sentence) &&
      (lesson.after.empty() || scrubbed(text + lesson.after).find(sentence) != Text::npos);
  return stays ? sentence : Text();
}

bool has_ended(const Lesson& lesson) {
  const Text rest = lesson.word + lesson.after + ' ';
  return last_sentence(rest).size() < rest.size();
}

}  // namespace

void Lesson::follow(std::string_view typed) {
  const Text anchor = Text(tail_of(before, kAnchorBytes)) + word;
  const size_t at = typed.find(anchor);
  if (at == typed.npos) return;
  const std::string_view now = head_of(typed.substr(at + anchor.size()), kBytesAfterLesson);
  // What was deleted again has still told what the word is.
  if (!after.starts_with(now)) after = now;
}

Contents judged(std::span<const Lesson> lessons) {
  Contents kept;
  for (const Lesson& lesson : lessons) {
    if (trimmed(lesson.word).empty() || lesson.word.size() > kLongestPick) continue;
    const Text sentence = kept_sentence(lesson);
    // With the letters that were typed of it.
    const size_t size = lesson.before.size() - last_word_start(lesson.before) + lesson.word.size();
    const size_t start =
        std::max(sentence.rfind(' ') + 1, sentence.size() - std::min(size, sentence.size()));
    const Text word = sentence.substr(start);
    if (word.empty() || word.size() > kLongestPick) continue;
    if (lesson.kind == Lesson::Kind::kUndone) {
      kept.undone.push_back({word});
      continue;
    }
    if (word.find('0') != Text::npos) continue;
    Text lead = lead_of(std::string_view(sentence).substr(0, start));
    if (!has_ended(lesson)) lead = without_rare_words(lead);
    kept.picks.push_back({std::move(lead), word, lesson.envelope->addressees});
  }
  return kept;
}

}  // namespace ec
