#include "sources/profile/anonymous.h"

#include <algorithm>

namespace ec {
namespace {

uint64_t mark_of_hash(uint64_t hash) { return (hash & 1U) == 0 ? hash : ((hash >> 56U) + 1) * 2; }

Addressees::const_iterator find_same(const Addressees& all, const Addressee& one) {
  return std::ranges::find_if(all,
                              [&](const auto& other) { return is_same_addressee(one, other); });
}

}  // namespace

Addressee anonymous(const Addressee& one) {
  return {mark_of_hash(one.address), mark_of_hash(one.name)};
}

bool are_same_people(const Addressees& one, const Addressees& other) {
  const auto are_among = [](const Addressees& some, const Addressees& all) {
    return std::ranges::all_of(
        some, [&](const auto& person) { return is_anonymous(person) || is_among(person, all); });
  };
  return are_among(one, other) && are_among(other, one);
}

Addressees in_common(const Addressees& one, const Addressees& other) {
  if (one == other) return one;
  Addressees all;
  const auto add = [&](const Addressees& some, const Addressees& copy) {
    for (Addressee person : some) {
      if (const auto same = find_same(copy, person); same == copy.end()) {
        if (is_among(anonymous(person), copy)) person = anonymous(person);
      } else if (!is_anonymous(person)) {
        person = {std::max(person.address, same->address), std::max(person.name, same->name)};
      }
      all.push_back(person);
    }
  };
  add(one, other);
  add(other, one);
  put_in_order(all);
  return all;
}

bool Circle::add(const Addressee& one) {
  const size_t before = parts_.size();
  if (one.address != 0) parts_.insert({one.address, 0});
  if (one.name != 0) parts_.insert({0, one.name});
  return parts_.size() > before;
}

void Circle::remove_all_of(const Circle& other) {
  std::erase_if(parts_, [&](const Addressee& part) { return other.parts_.contains(part); });
}

bool Circle::has(const Addressee& one) const {
  return parts_.contains({one.address, 0}) || parts_.contains({0, one.name});
}

Addressees Circle::made_anonymous(Addressees all) const {
  for (Addressee& one : all) {
    if (has(one)) one = anonymous(one);
  }
  put_in_order(all);
  return all;
}

Addressees Circle::with_marks(Addressees all) const {
  for (size_t at = 0, count = all.size(); at < count; ++at) {
    if (const Addressee mark = anonymous(all[at]); has(mark)) all.push_back(mark);
  }
  put_in_order(all);
  return all;
}

Circle anonymous_in(const Contents& contents) {
  Circle people;
  const auto add = [&](const Addressees& all) {
    for (const Addressee& one : all) {
      if (is_anonymous(one)) people.add(one);
    }
  };
  for (const auto& mail : contents.mails) add(mail->addressees);
  for (const Pick& pick : contents.picks) add(pick.addressees);
  return people;
}

}  // namespace ec
