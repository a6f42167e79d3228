// Heuristic detection of personal data and secrets. Names are not detected.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace ec {

enum class PiiKind : uint8_t {
  kEmail,
  kPhone,
  kCard,
  kAccount,
  kGovernmentId,
  kIpAddress,
  kUrl,
  kStreetAddress,
  kPassword,
  kCode,
  kKey,
};

inline bool is_credential(PiiKind kind) {
  return kind == PiiKind::kPassword || kind == PiiKind::kCode || kind == PiiKind::kKey;
}

struct PiiSpan {
  size_t begin;  // in bytes, between characters
  size_t end;
  PiiKind kind;
};

// Spans in order, none empty and none overlapping. Takes any bytes, normalised or not, in linear
// time. Safe to call from any thread.
std::vector<PiiSpan> find_pii(std::string_view text);

// "email", "phone", "card", "account", "government_id", "ip_address", "url", "street_address",
// "password", "code" or "key".
std::string_view name_of(PiiKind kind);

}  // namespace ec
