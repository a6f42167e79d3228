// Numbers and arrays as the bytes of a file. Every format is little-endian.
#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <random>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/hash.h"

namespace ec {

static_assert(std::endian::native == std::endian::little);

template <class T>
std::string_view bytes_of(const T& value) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class Array>
std::string_view bytes_of_all(const Array& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(*values.data())};
}

// Takes a value from the front, if there are enough bytes.
template <class T>
std::optional<T> take(std::string_view& bytes) {
  if (bytes.size() < sizeof(T)) return std::nullopt;
  T value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

// The first eight bytes, as a number that sorts as they do.
inline uint64_t leading_bytes(std::string_view bytes) {
  uint64_t number = 0;
  if (const auto whole = take<uint64_t>(bytes)) {
    number = *whole;
  } else {
    bytes.copy(reinterpret_cast<char*>(&number), bytes.size());
  }
  // Compilers make one instruction of this reversal.
  constexpr uint64_t kBytes = 0x00FF00FF00FF00FF, kPairs = 0x0000FFFF0000FFFF;
  number = (number & kBytes) << 8U | (number >> 8U & kBytes);
  number = (number & kPairs) << 16U | (number >> 16U & kPairs);
  return number << 32U | number >> 32U;
}

// Of a header whose last member is its checksum.
template <class Header>
uint64_t seal_of(const Header& header) {
  return hash_bytes(bytes_of(header).substr(0, sizeof header - sizeof(uint64_t)));
}

// Never 0.
inline uint64_t random_id() {
  std::random_device device;
  return (uint64_t{device()} << 32U | device()) | 1U;
}

}  // namespace ec
