// A program of its own, since it replaces the allocator.
#include <doctest/doctest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "api/session/session.h"

namespace {

constexpr long kPlenty = 1'000'000'000;
std::atomic<long> allocations_left = kPlenty;

}  // namespace

void* operator new(size_t size, const std::nothrow_t&) noexcept {
  return allocations_left-- > 0 ? std::malloc(size + 1) : nullptr;
}
void* operator new(size_t size) {
  if (void* data = operator new(size, std::nothrow)) return data;
  throw std::bad_alloc();
}
// Not inlined, or GCC takes them for a mismatch of `new` and `free`.
[[gnu::noinline]] void operator delete(void* data) noexcept { std::free(data); }
[[gnu::noinline]] void operator delete(void* data, size_t) noexcept { std::free(data); }

namespace ec {
namespace {

constexpr Goal kOpenGate{.threshold = 0, .min_chars = 1, .max_words = 2, .style = Style::kPhrase};

void type_and_close(Composer& composer) {
  Draft draft(composer);
  Session session(composer, {kOpenGate, 2});
  draft.set_context({"Lunch", "Shall we meet?", "Ada"});
  draft.request({"Thanks for", "", kOpenGate, {}}, 1);
  session.listen(2);
  session.set_context({}, {});
  session.edit("We could ", "");
  session.wait({});
  draft.ask({"Thanks for the ", "", kOpenGate, {}});
  composer.trim();
  draft.close();
}

TEST_CASE("wherever memory runs out, calls fail with that cause and the composer recovers") {
  ModelOptions options;
  options.bundle = std::filesystem::path(EC_FIXTURES "/format2.bundle");
  Composer composer(options);
  const auto answer = [&] {
    Draft draft(composer);
    draft.set_context({});
    return draft.ask({"Let me ", "", kOpenGate, {}});
  };
  const Suggestions expected = answer();
  REQUIRE(!expected.empty());

  size_t failures = 0;
  for (long budget = 0;; budget += 1 + budget / 50) {
    allocations_left = budget;
    try {
      type_and_close(composer);
      break;
    } catch (const std::bad_alloc&) {
      ++failures;
    }
  }
  allocations_left = kPlenty;
  CHECK(failures > 100);
  CHECK(answer() == expected);

  allocations_left = 0;
  composer.close();
  allocations_left = kPlenty;
}

}  // namespace
}  // namespace ec
