#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <latch>
#include <thread>

#include "base/fork_fence.h"

namespace ec {
namespace {

// Whether `holds` was true in a child, which must also be able to pass the fence.
bool in_child(const std::atomic<bool>& holds) {
  const pid_t child = fork();
  if (child == 0) {
    const ForkFence fence;
    _exit(holds ? 0 : 1);
  }
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST_CASE("a fork falls between two steps of a thread that is never idle") {
  std::atomic<bool> is_between_steps = true, stops = false;
  std::latch has_started(1);
  std::thread worker([&] {
    for (bool is_first = true; !stops; is_first = false) {
      const ForkFence fence;
      is_between_steps = false;
      if (is_first) has_started.count_down();
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      const ForkFence nested;
      is_between_steps = true;
    }
  });
  has_started.wait();
  for (int turn = 0; turn < 5; ++turn) CHECK(in_child(is_between_steps));
  const ForkFence own;  // a fork does not wait for its own thread
  CHECK(in_child(is_between_steps));
  stops = true;
  worker.join();
}

}  // namespace
}  // namespace ec
