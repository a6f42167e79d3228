#include "sources/profile/ngrams.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/text/units.h"
#include "sources/profile/audience.h"

namespace ec {
namespace {

constexpr size_t kSegmentRatio = 6;
// A run is withheld if this many changes of audience have not yet shown that a draft may have it.
constexpr size_t kMostAsked = 512;

struct Suffix {
  uint64_t head;
  uint32_t start;
  uint32_t audience;  // a hash; 0 for everybody
};

// Moves those with a head up to `most` to the front, and counts them. No branch depends on a head.
size_t partition_up_to(std::span<Suffix> suffixes, uint64_t most) {
  size_t count = 0;
  for (Suffix& suffix : suffixes) {
    const bool goes_first = suffix.head <= most;
    std::swap(suffix, suffixes[count]);
    count += goes_first ? 1 : 0;
  }
  return count;
}

// A quicksort that sets equal heads aside at once, since a few words make up much of any mail.
void sort_by_head(std::span<Suffix> suffixes) {
  constexpr size_t kFew = 12;
  for (uint64_t chance = suffixes.size(); suffixes.size() > kFew;) {
    std::array<uint64_t, 3> heads{};
    for (uint64_t& head : heads) {
      chance = chance * 6364136223846793005U + 1442695040888963407U;
      head = suffixes[static_cast<size_t>((chance >> 32U) * suffixes.size() >> 32U)].head;
    }
    const auto [low, high] = std::minmax(heads[0], heads[1]);
    const uint64_t pivot = std::clamp(heads[2], low, high);
    const size_t end = partition_up_to(suffixes, pivot);
    std::span<Suffix> first = suffixes.first(end), last = suffixes.subspan(end);
    if (last.empty() || std::ranges::count(heads, pivot) > 1)
      first = first.first(pivot == 0 ? 0 : partition_up_to(first, pivot - 1));
    if (first.size() > last.size()) std::swap(first, last);
    sort_by_head(first);  // the smaller, which bounds the depth
    suffixes = last;
  }
  for (size_t at = 1; at < suffixes.size(); ++at) {
    const Suffix moved = suffixes[at];
    size_t to = at;
    for (; to > 0 && suffixes[to - 1].head > moved.head; --to) suffixes[to] = suffixes[to - 1];
    suffixes[to] = moved;
  }
}

// By eight bytes at a time, which keeps most comparisons out of the text.
void sort_suffixes(std::span<Suffix> suffixes, std::string_view text, size_t depth) {
  if (suffixes.size() < 2 || depth >= Ngrams::kLongestPattern) return;
  for (Suffix& suffix : suffixes) {
    suffix.head = leading_bytes(text.substr(std::min(suffix.start + depth, text.size())));
  }
  sort_by_head(suffixes);
  for (auto first = suffixes.begin(); first != suffixes.end();) {
    const auto differs = [head = first->head](const Suffix& other) { return other.head != head; };
    const auto last = std::find_if(first, suffixes.end(), differs);
    sort_suffixes({std::exchange(first, last), last}, text, depth + sizeof(uint64_t));
  }
}

}  // namespace

Text Ngrams::pattern_of(std::span<const std::string_view> units) {
  Text pattern;
  for (const std::string_view unit : units) pattern.append(unit) += kUnitEnd;
  return pattern;
}

const Ngrams::Member& Ngrams::Segment::member_at(uint32_t start) const {
  return *std::ranges::upper_bound(members, start, {}, &Member::end);
}

void Ngrams::Segment::sort() {
  Wiped<Suffix> suffixes;
  suffixes.reserve(static_cast<size_t>(std::ranges::count(text, kUnitEnd)));
  size_t at = 0;
  for (const auto& [mail, sign_off, end] : members) {
    const Addressees& people = mail->addressees;
    const uint64_t audience = hash_bytes(people.empty() ? bytes_of(end) : bytes_of_all(people));
    for (; at < end; at = text.find(kUnitEnd, at) + 1) {
      suffixes.push_back(
          {0, static_cast<uint32_t>(at), at < sign_off ? static_cast<uint32_t>(audience) | 1U : 0});
    }
  }
  sort_suffixes(suffixes, text, 0);
  starts.resize(suffixes.size());
  alike.assign(suffixes.size(), 1);
  std::ranges::transform(suffixes, starts.begin(), &Suffix::start);
  for (at = suffixes.size() - 1; at > 0; --at) {
    if (suffixes[at - 1].audience == suffixes[at].audience && alike[at] < UINT16_MAX)
      alike[at - 1] = static_cast<uint16_t>(alike[at] + 1);
  }
}

Ngrams Ngrams::plus(std::span<const Mails::value_type> mails) const {
  if (mails.empty()) return *this;
  const auto segment = make_wiped<Segment>();
  segment->first_mail = mail_count();
  Text& text = segment->text;
  const auto append = [&](std::string_view part) {
    for (size_t at = 0, end = 0; at < part.size(); at = end) {
      end = unit_end(part, at);
      text.append(part, at, end - at) += kUnitEnd;
    }
    return static_cast<uint32_t>(text.size());
  };
  for (const auto& mail : mails) {
    const std::string_view body = mail->body;
    const size_t own_size = sign_off_start(body);
    text.append(kMailStart) += kUnitEnd;
    const uint32_t sign_off = append(body.substr(0, own_size));
    append(body.substr(own_size));
    // No pattern may reach into the next mail, which differs with the order of learning.
    segment->members.push_back({mail, sign_off, append(kMailEnd)});
  }
  Ngrams more = *this;
  auto& segments = more.segments_;
  for (; !segments.empty() && segments.back()->text.size() < kSegmentRatio * text.size();
       segments.pop_back()) {
    const Segment& older = *segments.back();
    for (Member& member : segment->members) {
      member.sign_off += static_cast<uint32_t>(older.text.size());
      member.end += static_cast<uint32_t>(older.text.size());
    }
    segment->members.insert(segment->members.begin(), older.members.begin(), older.members.end());
    segment->first_mail = older.first_mail;
    text.insert(0, older.text);
  }
  segment->sort();
  text.shrink_to_fit();
  segments.push_back(segment);
  return more;
}

Ngrams Ngrams::for_draft(Addressees addressees) const {
  Ngrams own = *this;
  own.addressees_ = std::move(addressees);
  return own;
}

Ngrams::Places Ngrams::unfiltered() const {
  Places places;
  for (const auto& segment : segments_) places.parts_.push_back({segment.get(), segment->starts});
  return places;
}

Ngrams::Places Ngrams::everywhere() const {
  Places places = unfiltered();
  places.filter_ = this;
  return places;
}

bool Ngrams::allows(std::span<const Places> all) const {
  Audience audience(addressees_);
  for (const Places& places : all) {
    for (const auto& [segment, starts] : places.parts_) {
      const uint16_t* alike =
          &segment->alike[static_cast<size_t>(starts.data() - segment->starts.data())];
      for (size_t at = 0, asked = 0; at < starts.size() && asked < kMostAsked;
           at += alike[at], ++asked) {
        const Member& member = segment->member_at(starts[at]);
        if (starts[at] >= member.sign_off || audience.add(member.mail->addressees)) return true;
      }
    }
  }
  return false;
}

size_t Ngrams::mail_count() const {
  return segments_.empty() ? 0 : segments_.back()->first_mail + segments_.back()->members.size();
}

const Mail& Ngrams::mail(size_t number) const {
  auto segment = segments_.rbegin();
  while ((*segment)->first_mail > number) ++segment;
  return *(*segment)->members.at(number - (*segment)->first_mail).mail;
}

size_t Ngrams::Places::count() const {
  size_t total = 0;
  for (const Part& part : parts_) total += part.starts.size();
  return total;
}

Ngrams::Places Ngrams::Places::then(std::string_view bytes) const {
  Places found;
  found.matched_ = matched_ + bytes.size();
  found.filter_ = filter_;
  if (found.matched_ > kLongestPattern) return found;
  for (const auto& [segment, starts] : parts_) {
    const std::string_view text = segment->text;
    const auto next = [&](uint32_t start) { return text.substr(start + matched_, bytes.size()); };
    const auto first = std::ranges::lower_bound(starts, bytes, {}, next);
    const auto last = std::ranges::upper_bound(first, starts.end(), bytes, {}, next);
    if (first != last) found.parts_.push_back({segment, {first, last}});
  }
  const bool is_narrower = matched_ == 0 || found.count() < count();
  if (filter_ != nullptr && found.matched_ > 0 && is_narrower && !filter_->allows({&found, 1}))
    found.parts_.clear();
  return found;
}

Ngrams::Places Ngrams::Places::unfiltered() const {
  Places places = *this;
  places.filter_ = nullptr;
  return places;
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

void Ngrams::Places::add_mail_numbers(std::vector<uint32_t>& numbers) const {
  for (const auto& [segment, starts] : parts_) {
    for (const uint32_t start : starts) {
      const auto own = static_cast<size_t>(&segment->member_at(start) - segment->members.data());
      numbers.push_back(static_cast<uint32_t>(segment->first_mail + own));
    }
  }
}

size_t count_mails(std::span<const Ngrams::Places> all, size_t most) {
  std::vector<const void*> mails;
  for (const Ngrams::Places& places : all) {
    for (const auto& [segment, starts] : places.parts_) {
      for (const uint32_t start : starts) {
        const void* mail = &segment->member_at(start);
        if (std::ranges::find(mails, mail) == mails.end()) mails.push_back(mail);
        if (mails.size() == most) return most;
      }
    }
  }
  return mails.size();
}

}  // namespace ec
