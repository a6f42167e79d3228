// The runtime's API, for the bindings. Every member may be called from any thread, and throws only
// Error and std::bad_alloc. Text is UTF-8 in any spelling; invalid bytes read as U+FFFD.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "api/scheduler.h"

namespace ec {

struct Call {
  std::string_view typed;
  std::string_view after;
  Goal goal;
  std::optional<double> deadline_ms;
};

class Composer {
 public:
  explicit Composer(const ModelOptions& options);

  void set_looks_ahead(bool looks_ahead);
  void trim();
  // Calls in progress end in silence.
  void close() { scheduler_->close(); }

  // Each request has exactly one answer. This blocks until there is one, and returns none after
  // close(). Deadlines of requests are kept by the thread that waits here.
  std::optional<Answer> next_answer();

 private:
  friend class Draft;
  std::shared_ptr<Scheduler> scheduler_;
};

class Draft {
 public:
  // It is silent until it has a context.
  explicit Draft(const Composer& composer);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  void set_context(const ContextFields& fields);
  // Wipes all that was typed, and is silent until the next set_context().
  void make_secret();

  Suggestions ask(const Call& call);
  // Returns at once. Composer::next_answer() gives the answer, with this non-zero ticket.
  void request(const Call& call, uint64_t ticket);

  void accept(size_t characters);
  void reject(uint64_t key);
  Stats stats() const;

  // When it returns, the draft's text and the nodes that no other draft uses are wiped.
  void close();

 private:
  Scheduler::Lock lock_open() const;
  std::shared_ptr<Job> submit(Scheduler::Lock& lock, const Call& call, uint64_t ticket);
  void forget();

  std::shared_ptr<Scheduler> scheduler_;
  std::shared_ptr<DraftState> state_;
};

}  // namespace ec
