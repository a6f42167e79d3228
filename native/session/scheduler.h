#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "profile/profile.h"
#include "search/key_writer.h"
#include "search/look_ahead.h"
#include "search/model.h"
#include "session/job_queue.h"

namespace ec {

// One worker thread that owns the model's mutable parts, and the queue in front of it.
//
// In order, the worker wipes what was closed, serves calls, reads contexts, looks ahead, and
// writes the profile's keys. It holds the mutex only between steps, and a step is at most one short
// pass.
class Scheduler {
 public:
  using Lock = std::unique_lock<std::mutex>;

  Scheduler(std::shared_ptr<Model> model, std::shared_ptr<Profile> profile);
  ~Scheduler() { close(); }
  void close();

  // A forked child has no worker, and the mutex may be locked for ever.
  bool is_inherited() const;
  Lock lock() const;

  // The members below need the lock.

  // None once closed.
  const std::shared_ptr<Model>& model() const { return model_; }
  const std::shared_ptr<Profile>& profile() const { return profile_; }
  void add_draft(const std::shared_ptr<DraftState>& draft);
  void set_looks_ahead(bool looks_ahead);

  void read_context(const std::shared_ptr<DraftState>& draft);
  void submit(const std::shared_ptr<Job>& job);
  void wait(Lock& lock, Job& job);
  // Blocks until a request is answered; none once the scheduler is closed and all were taken.
  std::optional<Answer> next_answer(Lock& lock);

  void announce_view(const DraftState& draft);
  // A session shows nothing until its next edit.
  void hide_view(DraftState& draft);
  void wait_for_view(Lock& lock, const GhostState& ghost,
                     std::optional<Clock::time_point> deadline);

  // Ends the draft's calls.
  void abandon(const DraftState& draft);
  // That, and has its nodes wiped.
  void forget(DraftState& draft);
  // Ends the calls that use the profile, gives their drafts this memory, and has all nodes wiped.
  void replace_memory(const std::shared_ptr<const Memory>& memory);
  void trim();
  void wait_until_wiped(Lock& lock);

  // The profile may have mail without keys.
  void expect_keys();
  bool has_keys_to_write() const;

 private:
  // Enough rows to be bound by arithmetic, few enough not to keep a newer call waiting.
  static constexpr size_t kRowsInPass = 36;

  struct LookAheadTask {
    std::shared_ptr<DraftState> draft;
    std::shared_ptr<LookAhead> look_ahead;
    Clock::time_point start;
  };

  void work(const std::shared_ptr<Model>& model);
  void wipe_nodes(Lock& lock, Model& model);
  void serve(Lock& lock, Model& model, const std::shared_ptr<Job>& job);
  void read_next_context(Lock& lock, Model& model);
  void look_ahead(Lock& lock, Model& model);
  void write_keys(Lock& lock, Model& model);
  void postpone_keys();
  // Runs `step` without the lock, for `draft`. Returns what it threw.
  template <class Step>
  std::exception_ptr run_step(Lock& lock, Model& model, DraftState& draft, const Step& step);
  bool run_pass(Lock& lock, Model& model, DraftState& draft, std::vector<Want> wants,
                std::exception_ptr& failure);
  void stop_looking_ahead();
  void announce();

  const int64_t process_;
  mutable std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_progress_;
  std::condition_variable has_answers_;

  std::shared_ptr<Model> model_;
  std::shared_ptr<Profile> profile_;
  std::vector<std::weak_ptr<DraftState>> drafts_;
  JobQueue queue_;
  std::vector<std::shared_ptr<DraftState>> unread_;  // drafts whose context is new
  std::optional<LookAheadTask> look_ahead_task_;
  bool looks_ahead_ = true;
  Owner last_owner_ = 0;

  std::vector<Owner> to_forget_;
  bool must_trim_ = false;
  uint64_t wipes_asked_ = 0;
  uint64_t wipes_done_ = 0;

  uint64_t keys_asked_ = 0;
  uint64_t keys_done_ = 0;
  Clock::time_point idle_from_;
  // The worker's alone.
  std::optional<KeyWriter> key_writer_;
  size_t keyed_mails_ = 0;

  // Of the step in progress.
  const DraftState* busy_for_ = nullptr;
  bool is_looking_ahead_ = false;
  std::atomic<bool> stop_ = false;

  std::once_flag joined_;
  std::thread worker_;
};

}  // namespace ec
