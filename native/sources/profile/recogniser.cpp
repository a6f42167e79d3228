#include "sources/profile/recogniser.h"

#include <algorithm>
#include <array>

#include "base/bytes.h"
#include "sources/profile/anonymous.h"

namespace ec {
namespace {

uint64_t salted(uint64_t origin, uint64_t hash) {
  return hash_bytes(bytes_of(std::array{origin, hash})) | 1U;
}

// The text of an old mail has its recipients' names, and nothing more is known of them.
Trace trace_of_text(uint64_t text_hash) { return {salted(text_hash, 0)}; }

}  // namespace

Trace trace_of(const Mail& mail) {
  if (mail.is_old) return trace_of_text(mail.origin);
  Trace trace{salted(mail.origin, 0)};
  const auto salt = [&](uint64_t part) { return part == 0 ? 0 : salted(mail.origin, part); };
  for (const Addressee& one : mail.addressees) {
    if (!is_anonymous(one)) trace.addressees.push_back({salt(one.address), salt(one.name)});
  }
  put_in_order(trace.addressees);
  return trace;
}

Recogniser::Recogniser(const Contents& contents) : contents_(contents) {
  by_id_.reserve(contents.mails.size());
  by_origin_.reserve(contents.mails.size());
  for (size_t place = 0; place < contents.mails.size(); ++place) note(place);
  for (size_t at = 0; at < contents.traces.size(); ++at) {
    traces_.emplace(contents.traces[at].check, at);
  }
  for (const auto& [id, date] : contents.removals) removals_[id] = std::max(removals_[id], date);
}

void Recogniser::note(size_t place) {
  const Mail& mail = *contents_.mails[place];
  by_id_.emplace(mail.id, place);
  if (mail.origin != 0) by_origin_.emplace(mail.origin, place);
  if (mail.is_old && has_blank(mail)) blanked_.push_back(place);
}

template <class Test>
std::optional<size_t> Recogniser::first_of(const Places& places, uint64_t key,
                                           const Test& test) const {
  std::optional<size_t> first;
  for (auto [at, end] = places.equal_range(key); at != end; ++at) {
    if ((!first || at->second < *first) && test(*contents_.mails[at->second])) first = at->second;
  }
  return first;
}

template <class Test>
std::optional<size_t> Recogniser::first_blanked(const Test& test) const {
  for (const size_t place : blanked_) {
    if (const Mail& stored = *contents_.mails[place]; stored.is_old && test(stored)) return place;
  }
  return std::nullopt;
}

std::optional<size_t> Recogniser::find(const Mail& mail) {
  const auto any = [](const Mail&) { return true; };
  if (const auto place = first_of(by_id_, mail.id, any); place || mail.origin == 0) return place;
  if (mail.is_old) {
    for (size_t place = by_text_.size(); place < contents_.mails.size(); ++place) {
      by_text_.emplace(hash_of_text(*contents_.mails[place]), place);
    }
    return first_of(by_text_, mail.origin, any);
  }
  const auto has_its_people = [&](const Mail& stored) {
    return are_same_people(stored.addressees, mail.addressees);
  };
  if (const auto place = first_of(by_origin_, mail.origin, has_its_people)) return place;
  const auto is_old = [](const Mail& stored) { return stored.is_old; };
  if (const auto place = first_of(by_origin_, hash_of_text(mail), is_old)) return place;
  // Where format 1 has forgotten nothing, its blanks are those of rules that have changed since.
  if (!contents_.old_checks.empty()) return std::nullopt;
  return first_blanked([&](const Mail& stored) {
    return stored.origin != 0 && stored.to == mail.to && fills_blanks(mail, stored);
  });
}

std::optional<size_t> Recogniser::find_rest(const Mail& mail) const {
  if (contents_.old_checks.empty()) return std::nullopt;
  const OldChecks& checks = contents_.old_checks.front();
  return first_blanked([&](const Mail& stored) { return checks.has_left(stored, mail); });
}

bool Recogniser::has_trace(const Trace& trace) const {
  const auto [first, end] = traces_.equal_range(trace.check);
  return std::any_of(first, end, [&](const auto& found) {
    return are_same_people(contents_.traces[found.second].addressees, trace.addressees);
  });
}

bool Recogniser::has_forgotten(const Mail& mail) const {
  const auto was_removed = [&](const OldChecks& checks) { return checks.has_removed(mail); };
  return has_removed(mail.id) ||
         (mail.origin != 0 &&
          (has_trace(trace_of(mail)) || has_trace(trace_of_text(hash_of_text(mail))) ||
           std::ranges::any_of(contents_.old_checks, was_removed) || find_rest(mail)));
}

bool Recogniser::has_removed(const OwnEntry& entry) const {
  const auto removal = removals_.find(key_of_entry(entry.text));
  return has_removed(entry.id) || (removal != removals_.end() && removal->second >= entry.date);
}

}  // namespace ec
