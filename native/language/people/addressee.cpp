#include "language/people/addressee.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text/folding.h"
#include "base/text/normalise.h"
#include "language/people/recipients.h"

namespace ec {
namespace {

// Some hundreds of people. One who is left out could be shown what is not for them.
constexpr size_t kHeaderBytes = size_t{64} << 10U;

uint64_t hash_of_part(std::string_view part) { return part.empty() ? 0 : hash_bytes(part) | 1U; }

}  // namespace

void put_in_order(Addressees& all) {
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
}

Addressees addressees_of(std::string_view recipients) {
  Addressees all;
  const Text header = normalise_head(recipients, kHeaderBytes);
  for (const std::string_view list : recipient_lists(header)) {
    Text line(list);
    std::ranges::replace(line, '\n', ' ');
    for (const Mailbox& mailbox : mailboxes_in(line)) {
      Text name;
      append_unaccented(name, mailbox.name);
      all.push_back({hash_of_part(fold_case(mailbox.address)), hash_of_part(name)});
    }
  }
  put_in_order(all);
  return all;
}

bool is_same_addressee(const Addressee& one, const Addressee& other) {
  if (one.address != 0 && other.address != 0) return one.address == other.address;
  return one.name != 0 && one.name == other.name;
}

bool is_among(const Addressee& one, const Addressees& all) {
  return std::ranges::any_of(all,
                             [&](const Addressee& other) { return is_same_addressee(one, other); });
}

}  // namespace ec
