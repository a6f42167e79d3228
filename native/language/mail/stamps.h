// Addresses, dates and times, told by their digits and punctuation alone.
#pragma once

#include <cstddef>
#include <string_view>

namespace ec::mail {

struct Stamp {
  std::string_view address;   // the first one
  bool is_bracketed = false;  // as a client writes it behind a name
  bool has_date = false;
  size_t times = 0;  // a zone's offset is none

  bool has_address() const { return !address.empty(); }
  bool has_time() const { return times > 0; }
  // Two times are the start and the end of an event.
  bool is_moment() const { return has_date && times == 1; }
};

// `plain` is as in Line.
Stamp read_stamp(std::string_view plain);

}  // namespace ec::mail
