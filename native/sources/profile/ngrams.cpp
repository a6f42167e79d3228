#include "sources/profile/ngrams.h"

#include <algorithm>
#include <utility>

#include "base/bytes.h"
#include "base/text/units.h"

namespace ec {
namespace {

constexpr size_t kSegmentRatio = 6;

struct Suffix {
  uint64_t head;
  uint32_t start;
};

// By eight bytes at a time, which keeps most comparisons out of the text.
void sort_suffixes(std::span<Suffix> suffixes, std::string_view text, size_t depth) {
  if (suffixes.size() < 2 || depth >= Ngrams::kLongestPattern) return;
  for (Suffix& suffix : suffixes) {
    suffix.head = leading_bytes(text.substr(std::min(suffix.start + depth, text.size())));
  }
  std::ranges::sort(suffixes, {}, &Suffix::head);
  for (auto first = suffixes.begin(); first != suffixes.end();) {
    const auto differs = [head = first->head](const Suffix& other) { return other.head != head; };
    const auto last = std::find_if(first, suffixes.end(), differs);
    sort_suffixes({std::exchange(first, last), last}, text, depth + sizeof(uint64_t));
  }
}

Wiped<uint32_t> sorted_starts(std::string_view text) {
  Wiped<Suffix> suffixes;
  suffixes.reserve(static_cast<size_t>(std::ranges::count(text, Ngrams::kUnitEnd)));
  for (size_t at = 0; at < text.size(); at = text.find(Ngrams::kUnitEnd, at) + 1) {
    suffixes.push_back({0, static_cast<uint32_t>(at)});
  }
  sort_suffixes(suffixes, text, 0);
  Wiped<uint32_t> starts(suffixes.size());
  std::ranges::transform(suffixes, starts.begin(), &Suffix::start);
  return starts;
}

}  // namespace

Ngrams Ngrams::plus(std::span<const Mails::value_type> mails) const {
  if (mails.empty()) return *this;
  const auto segment = make_wiped<Segment>();
  Text& text = segment->text;
  for (const auto& mail : mails) {
    text.append(kMailStart) += kUnitEnd;
    for (const std::string_view unit : units_of(mail->body)) text.append(unit) += kUnitEnd;
    // No pattern may reach into the next mail, which differs with the order of learning.
    text.append(kMailEnd) += kUnitEnd;
    segment->mail_ends.push_back(static_cast<uint32_t>(text.size()));
  }
  Ngrams more = *this;
  auto& segments = more.segments_;
  for (; !segments.empty() && segments.back()->text.size() < kSegmentRatio * text.size();
       segments.pop_back()) {
    const Segment& older = *segments.back();
    for (uint32_t& end : segment->mail_ends) end += static_cast<uint32_t>(older.text.size());
    segment->mail_ends.insert(segment->mail_ends.begin(), older.mail_ends.begin(),
                              older.mail_ends.end());
    text.insert(0, older.text);
  }
  segment->starts = sorted_starts(text);
  text.shrink_to_fit();
  segments.push_back(segment);
  return more;
}

Ngrams::Places Ngrams::everywhere() const {
  Places places;
  for (const auto& segment : segments_) places.parts_.push_back({segment.get(), segment->starts});
  return places;
}

size_t Ngrams::Places::count() const {
  size_t total = 0;
  for (const Part& part : parts_) total += part.starts.size();
  return total;
}

Ngrams::Places Ngrams::Places::then(std::string_view bytes) const {
  Places found;
  found.matched_ = matched_ + bytes.size();
  if (found.matched_ > kLongestPattern) return found;
  for (const auto& [segment, starts] : parts_) {
    const std::string_view text = segment->text;
    const auto next = [&](uint32_t start) { return text.substr(start + matched_, bytes.size()); };
    const auto first = std::ranges::lower_bound(starts, bytes, {}, next);
    const auto last = std::ranges::upper_bound(first, starts.end(), bytes, {}, next);
    if (first != last) found.parts_.push_back({segment, {first, last}});
  }
  return found;
}

Wiped<std::string_view> Ngrams::Places::sample(size_t parts) const {
  Wiped<std::string_view> rests;
  for (const auto& [segment, starts] : parts_) {
    for (size_t at = 0; at < starts.size(); at += (starts.size() + parts - 1) / parts) {
      const std::string_view rest = std::string_view(segment->text).substr(starts[at] + matched_);
      const std::string_view unit = rest.substr(0, rest.find(kUnitEnd));
      if (std::ranges::find(rests, unit) == rests.end()) rests.push_back(unit);
    }
  }
  return rests;
}

Text Ngrams::Places::continuation(size_t units) const {
  Text text;
  for (Places places = *this; units-- > 0;) {
    const size_t size = text.size();
    for (const std::string_view unit : places.sample(2)) {
      Places after = places.then(Text(unit) += kUnitEnd);
      if (2 * after.count() <= places.count() || unit == kMailEnd) continue;
      text += unit;
      places = std::move(after);
      break;
    }
    if (text.size() == size) break;
  }
  return text;
}

size_t count_mails(std::span<const Ngrams::Places> all, size_t most) {
  std::vector<const uint32_t*> mails;
  for (const Ngrams::Places& places : all) {
    for (const auto& [segment, starts] : places.parts_) {
      for (const uint32_t start : starts) {
        const uint32_t* mail = std::to_address(std::ranges::upper_bound(segment->mail_ends, start));
        if (std::ranges::find(mails, mail) == mails.end()) mails.push_back(mail);
        if (mails.size() == most) return most;
      }
    }
  }
  return mails.size();
}

}  // namespace ec
