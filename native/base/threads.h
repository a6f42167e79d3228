#pragma once

#include <cstddef>

namespace ec {

// Threads that share the parts of one piece of work with the caller.
class Threads {
 public:
  explicit Threads(size_t count) : count_(count) {}
  virtual ~Threads() = default;

  // With the caller's.
  size_t count() const { return count_; }

  // Calls work(part) for each part under count(). It must not throw.
  template <class Work>
  void in_parallel(Work work) {
    if (count_ == 1) return work(0);
    run([](void* data, size_t part) { (*static_cast<Work*>(data))(part); }, &work);
  }

 protected:
  using Task = void (*)(void* data, size_t part);
  virtual void run(Task task, void* data) = 0;

 private:
  size_t count_;
};

}  // namespace ec
