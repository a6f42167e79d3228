#pragma once

#include <cstdint>

namespace ec {

// A draft's counters. docs/python.md says what each counts.
struct Stats {
  uint64_t calls = 0, shown = 0, superseded = 0, deadlines_missed = 0;
  uint64_t accepted = 0, accepted_chars = 0, rejected = 0;
  uint64_t passes = 0, look_ahead_passes = 0, tokens_computed = 0;
  uint64_t drafted_tokens = 0, drafted_used = 0;
  uint64_t head_calls = 0, head_rows = 0, head_bytes = 0, head_fallbacks = 0;
  double head_seconds = 0, constraint_seconds = 0;
  bool is_settled = true;  // the profile's examples are read, or there are none
};

}  // namespace ec
