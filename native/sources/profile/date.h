#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace ec {

// When something was stored, in milliseconds since 1970.
using Date = int64_t;
constexpr Date kLastDate = 250'000'000'000'000;  // its year still has four digits

// Now, unless the clock is behind `last`: the order of dates must be that of events.
inline Date date_after(Date last) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::max<Date>(std::chrono::duration_cast<std::chrono::milliseconds>(now).count(),
                        last + 1);
}

}  // namespace ec
