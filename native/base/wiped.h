// Containers for anything derived from the user's text: they zero their memory when they free it.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ec {

inline void wipe(void* data, size_t size) {
  // The call through a volatile pointer cannot be removed as a dead store.
  static void* (*const volatile fill)(void*, int, size_t) = std::memset;
  if (size != 0) fill(data, 0, size);
}

template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class U>
  WipingAllocator(const WipingAllocator<U>&) {}

  T* allocate(size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* data, size_t count) {
    wipe(static_cast<void*>(data), count * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    std::allocator<T>().deallocate(data, count);
  }
  friend bool operator==(WipingAllocator, WipingAllocator) { return true; }
};

template <class T>
using Wiped = std::vector<T, WipingAllocator<T>>;

// Room in a buffer that only grows. It starts on a cache line, so that no vector load spans two.
template <class T>
std::span<T> at_least(Wiped<T>& buffer, size_t size) {
  constexpr size_t kLine = 64;
  if (buffer.size() < size + kLine) buffer.resize(size + kLine);
  void* start = buffer.data();
  size_t room = buffer.size() * sizeof(T);
  return {static_cast<T*>(std::align(kLine, size * sizeof(T), start, room)), size};
}

using Text = std::basic_string<char, std::char_traits<char>, WipingAllocator<char>>;

// A short Text lives inside its owner, so an owner on the heap must be wiped too.
template <class T, class... Args>
std::shared_ptr<T> make_wiped(Args&&... args) {
  return std::allocate_shared<T>(WipingAllocator<T>(), std::forward<Args>(args)...);
}

}  // namespace ec
