#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "base/threads.h"

namespace ec {

// A pass has some hundreds of pieces of work, each shorter than it takes to wake a thread. So the
// helpers spin while an Awake exists, and sleep otherwise.
class ThreadPool final : public Threads {
 public:
  class Awake {
   public:
    explicit Awake(ThreadPool& pool) : pool_(pool) { pool_.set(State::kAwake); }
    ~Awake() { pool_.set(State::kAsleep); }

   private:
    ThreadPool& pool_;
  };

  explicit ThreadPool(size_t count);
  ~ThreadPool() override { stop(); }

 private:
  enum class State : uint8_t { kAsleep, kAwake, kStopped };

  void run(Task task, void* data) override;
  void set(State state);
  void stop();
  void help();
  // Any thread takes any part, so a helper that has no processor holds nothing up.
  bool run_one_part();

  Task task_ = nullptr;
  void* data_ = nullptr;
  std::atomic<size_t> unclaimed_ = 0;
  std::atomic<size_t> unfinished_ = 0;

  std::mutex mutex_;
  std::condition_variable has_changed_;
  std::atomic<State> state_ = State::kAsleep;
  std::vector<std::thread> helpers_;
};

}  // namespace ec
