#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/wiped.h"
#include "sources/profile/mail.h"

namespace ec {

// Counts of every run of units in some mail, as suffix arrays: the places where a run stands are
// adjacent, so one array serves all orders. Copies share their arrays, which never change.
//
// In a pattern, each whole unit is followed by kUnitEnd, and a mail stands between the units
// kMailStart and kMailEnd.
class Ngrams {
  struct Segment;

 public:
  static constexpr char kUnitEnd = '\x01';
  static constexpr std::string_view kMailStart = "\x02";
  static constexpr std::string_view kMailEnd = "\x03";
  static constexpr size_t kLongestPattern = 160;

  // The places where a pattern stands. It refers to the Ngrams.
  class Places {
   public:
    size_t count() const;
    // Those where these bytes follow.
    Places then(std::string_view bytes) const;
    // The rest of the open unit at evenly spaced places. Whatever follows at one in `parts` of
    // them is among these; which others are depends on the order of learning.
    Wiped<std::string_view> sample(size_t parts) const;
    // As plain text, up to so many units that each follow at over half of the places.
    Text continuation(size_t units) const;
    // Up to `most`.
    friend size_t count_mails(std::span<const Places> all, size_t most);

   private:
    friend class Ngrams;
    struct Part {
      const Segment* segment;
      std::span<const uint32_t> starts;
    };
    std::vector<Part> parts_;
    size_t matched_ = 0;
  };

  // With more mail, at a cost that on average depends on that mail alone.
  Ngrams plus(std::span<const Mails::value_type> mails) const;
  Places everywhere() const;

 private:
  struct Segment {
    Text text;
    std::vector<uint32_t> mail_ends;
    Wiped<uint32_t> starts;  // of units, sorted by the kLongestPattern bytes from there
  };

  std::vector<std::shared_ptr<const Segment>> segments_;  // each much smaller than the one before
};

}  // namespace ec
