#include "base/start_thread.h"

#include <atomic>
#include <exception>
#include <optional>
#include <utility>

#include "base/fork_fence.h"
#include "base/platform.h"

namespace ec {

std::thread start_thread(std::function<void()> work) {
  constexpr size_t kRoom = size_t{64} << 10U;
  std::optional<Pages> room(kRoom);
  std::atomic<bool> has_variables = false;
  std::thread thread([&, work = std::move(work)] {
    room.reset();
    ForkFence::prepare_thread();
    [[maybe_unused]] const std::exception_ptr none = std::current_exception();
    has_variables = true;
    work();
  });
  while (!has_variables) std::this_thread::yield();
  return thread;
}

}  // namespace ec
