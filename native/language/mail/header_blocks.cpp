#include "language/mail/header_blocks.h"

#include <algorithm>

#include "base/text/words.h"
#include "language/mail/marks.h"
#include "language/mail/phrases.h"
#include "language/mail/stamps.h"

namespace ec::mail {
namespace {

constexpr size_t kMostFields = 12;
constexpr size_t kLargestGap = 3;
constexpr size_t kLongestStampLine = 120;
constexpr size_t kWordsInTitle = 4;
constexpr size_t kFieldsInLine = 4;

// The words of "----- Some words -----", and whether a stroke closes them.
struct Title {
  std::string_view words;
  bool is_closed = false;
};

Title title_of(std::string_view line) {
  const size_t size = line.size();
  if (line.starts_with("—")) {
    while (line.starts_with("—")) line.remove_prefix(std::string_view("—").size());
  } else {
    line.remove_prefix(std::min(line.find_first_not_of("-_=*"), size));
  }
  if (size - line.size() < 2) return {};
  size_t end = line.npos;
  for (const auto* stroke : {"--", "__", "==", "**", "—"}) end = std::min(end, line.find(stroke));
  return {trimmed(line.substr(0, end)), end != line.npos};
}

// "-----Original Message-----" needs no fields under it.
bool names_old_mail(std::string_view line, Doubt doubt) {
  static const Phrases openings("forward openings"), old("old"), message("message"),
      titles("old titles");
  if (openings.is(stripped(line, ": ")) && (line.ends_with(':') || doubt == Doubt::kCut))
    return true;
  const auto [words, is_closed] = title_of(line);
  if (titles.starts(words) && (is_closed || line.starts_with("---"))) return true;
  if (!old.is_in(words)) return false;
  if (doubt == Doubt::kCut && !line.starts_with('*')) return true;
  return is_closed && message.is_in(words) && tokens_of(words).size() <= kWordsInTitle;
}

// The words before the colons. Where the breaks are lost, one may cling to the value before it.
Wiped<std::string_view> labels_in(std::string_view line) {
  Wiped<std::string_view> labels;
  for (size_t at = line.find(':', 1); at != line.npos; at = line.find(':', at + 1)) {
    const std::string_view before = stripped(line.substr(0, at), " ");
    if (ends_in_one_of(before, "0123456789") || before.ends_with("mailto") ||
        line.substr(at).starts_with("://")) {
      continue;
    }
    const size_t start = before.find_last_of(" ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    labels.push_back(stripped(before.substr(start == before.npos ? 0 : start), " "));
  }
  return labels;
}

// Some clients lose the breaks between the fields, and the one after the rule or title above them.
bool holds_whole_header(std::string_view line) {
  constexpr std::string_view kStrokes = "-_=* ";
  const Wiped<std::string_view> labels = labels_in(line);
  if (labels.size() < kFieldsInLine) return false;
  const Title title = title_of(line);
  const std::string_view text = stripped(
      title.is_closed && !has(title.words, ":") ? after(title.words, line) : line, kStrokes);
  const Line fields(text);
  const std::optional<Field> first = read_field({&fields, 1});
  if (!first || (first->label != Label::kUnknown && first->label != Label::kSender)) return false;
  const Stamp stamp = read_stamp(text);
  if (!stamp.has_date || !stamp.has_time()) return false;
  static const Phrases sent("sent labels"), subject("subject labels");
  const auto is_of_mail = [&](auto label) { return sent.is(label) || subject.is(label); };
  const bool is_labelled =
      first->label == Label::kSender && std::ranges::any_of(labels, is_of_mail);
  return is_labelled || (stamp.is_moment() && (stamp.is_bracketed || title.is_closed));
}

bool ends_in_moment(std::string_view line) {
  // Lotus Notes may put the time between dashes, and the old mail's first words behind it.
  if (const size_t dashes = line.find(" ---"); dashes != line.npos)
    line = line.substr(0, line.find("---", dashes + 4));
  const bool ends_in_time = ends_in_one_of(stripped(line, "APM "), "0123456789");
  return line.size() < kLongestStampLine && ends_in_time && read_stamp(line).is_moment();
}

}  // namespace

Wiped<Line> with_headers_apart(Lines lines) {
  Wiped<Line> apart;
  apart.reserve(lines.size());
  for (const Line& line : lines) {
    const std::string_view text = line.spelled;
    const size_t title = std::min(text.find("-----"), text.find("_____"));
    if (title != text.npos && !line.plain.starts_with('>') && !line.plain.starts_with('|') &&
        !from_first_word(text.substr(0, title)).empty() &&
        holds_whole_header(Line(text.substr(title)).plain)) {
      apart.emplace_back(text.substr(0, title));
      apart.emplace_back(text.substr(title));
    } else {
      apart.push_back(line);
    }
  }
  return apart;
}

HeaderBlocks::HeaderBlocks(Lines lines, Doubt doubt) : lines_(lines), doubt_(doubt) {
  fields_.reserve(lines.size());
  for (size_t at = 0; at < lines.size(); ++at) fields_.push_back(read_field(lines.subspan(at)));
}

size_t HeaderBlocks::size_at(size_t start) const {
  if (start >= lines_.size() || lines_[start].is_blank()) return 0;
  const std::string_view line = lines_[start].plain;
  size_t end = 0;
  if (is_between_arrows(line) || holds_whole_header(line)) return 1;
  if (names_old_mail(line, doubt_)) {
    end = std::max(end_below(start + 1, Above::kKnownTitle), start + 1);
  } else if (fields_[start]) {
    end = end_of_bare_header(start);
  } else if (is_rule(line) || title_of(line).is_closed) {
    end = end_below(start + 1, Above::kRule);
  } else {
    end = end_of_stamped_header(start);
  }
  return end > 0 ? end - start : 0;
}

Block HeaderBlocks::block_at(size_t start, Above above) const {
  Block block{{}, above, start};
  bool is_spaced = false;
  for (size_t at = start; at < lines_.size() && fields_[at] && block.fields.size() < kMostFields;) {
    const Field& field = *fields_[at];
    const auto repeats = [&](const Field* other) { return other->name == field.name; };
    if (std::ranges::any_of(block.fields, repeats)) break;
    block.fields.push_back(&field);
    const bool is_cell = field.has_value_below && block.fields.front()->has_value_below;
    block.end = at + std::max<size_t>(field.size, is_cell ? 2 : 1);
    const size_t gap = count_blank(lines_.subspan(block.end), 1);
    // A blank line ends a block that has had none, unless the subject is still to come.
    if (block.fields.size() == 1) is_spaced = gap > 0;
    at = block.end + gap;
    const bool subject_follows =
        at < lines_.size() && fields_[at] && fields_[at]->label == Label::kSubject;
    if (gap > 0 && !is_spaced && !subject_follows) break;
  }
  return block;
}

size_t HeaderBlocks::end_below(size_t start, Above above) const {
  const Block block = block_at(start + count_blank(lines_.subspan(start), kLargestGap), above);
  return is_header(block, doubt_) ? block.end : 0;
}

size_t HeaderBlocks::end_of_bare_header(size_t start) const {
  const Field& first = *fields_[start];
  if (first.value == Value::kEmpty && first.label != Label::kSubject) return 0;
  size_t above = start;
  while (above > 0 && start - above < kLargestGap && lines_[above - 1].is_blank()) --above;
  const bool is_announced = above > 0 && lines_[above - 1].plain.ends_with(':');
  const size_t end = end_below(start, is_announced ? Above::kColon : Above::kText);
  if (end == 0) return 0;

  // The sender's last line, such as "Ann: please see to this", may look like the first field.
  if (first.label == Label::kSender || first.label == Label::kSubject) return end;
  const size_t next = start + first.size;
  const bool stands_apart = count_blank(lines_.subspan(next), 1) > 0;
  const Block rest = block_at(next + (stands_apart ? 1 : 0), Above::kText);
  if (!is_header(rest, doubt_) || !rest.fields.front()->is_party()) return end;
  const bool is_labelled = rest.fields.front()->label == Label::kSender;
  if (is_labelled) return stands_apart || !first.has_date() ? 0 : end;
  const bool is_whole = rest.fields.size() > 3 && rest.fields[1]->has_date();
  return first.has_date() || (first.is_party() && !is_whole) ? end : 0;
}

// Lotus Notes gives the sender and the time without labels, on one line or on two.
size_t HeaderBlocks::end_of_stamped_header(size_t start) const {
  size_t below = start + 1;
  if (!ends_in_moment(lines_[start].plain)) {
    if (below == lines_.size() || fields_[below] || !ends_in_moment(lines_[below].plain)) return 0;
    if (!Field{.name = {}, .value = read_value(lines_[start].plain)}.is_party()) return 0;
    ++below;
  }
  // It may add a line such as "Please respond to Ann".
  if (below < lines_.size() && !fields_[below] && !lines_[below].is_blank()) ++below;
  return end_below(below, Above::kStamp);
}

}  // namespace ec::mail
