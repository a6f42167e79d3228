#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sources/profile/contents.h"

namespace ec {

// Of a mail that still has its origin.
Trace trace_of(const Mail& mail);

// Tells whether a profile has a mail, or has forgotten it. Places are those in `contents.mails`.
class Recogniser {
 public:
  // They must outlive it.
  explicit Recogniser(const Contents& contents);
  // The mail at this place is new, or has a new origin.
  void note(size_t place);

  std::optional<size_t> find(const Mail& mail);
  // The old mail that format 1 has left of this one.
  std::optional<size_t> find_rest(const Mail& mail) const;
  // For a mail that was not found.
  bool has_forgotten(const Mail& mail) const;
  bool has_removed(uint64_t id) const { return removals_.contains(id); }
  bool has_removed(const OwnEntry& entry) const;

 private:
  using Places = std::unordered_multimap<uint64_t, size_t>;

  template <class Test>
  std::optional<size_t> first_of(const Places& places, uint64_t key, const Test& test) const;
  template <class Test>
  std::optional<size_t> first_blanked(const Test& test) const;
  bool has_trace(const Trace& trace) const;

  const Contents& contents_;
  Places by_id_;
  Places by_origin_;
  Places by_text_;               // filled only once an old mail is sought
  std::vector<size_t> blanked_;  // old mails
  Places traces_;
  std::unordered_map<uint64_t, Date> removals_;
};

}  // namespace ec
