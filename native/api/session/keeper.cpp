// The keeper's side of the scheduler: the profile's slow work, for drafts that open and close.
#include <utility>

#include "api/session/scheduler.h"
#include "base/fork_fence.h"

namespace ec {

void Scheduler::give_memory(DraftState& draft, FutureMemory memory) {
  draft.memory.reset();
  draft.memory_failure = nullptr;
  draft.next_memory = std::move(memory);
  take_memory(draft);
}

void Scheduler::take_memory(DraftState& draft) {
  try {
    if (is_ready(draft.next_memory)) draft.memory = std::exchange(draft.next_memory, {}).get();
  } catch (const std::exception&) {
    draft.memory_failure = std::current_exception();
  }
  draft.renew_briefing();
  if (draft.next_memory.valid()) return;
  queue_.resume(draft);
  has_work_.notify_one();
}

void Scheduler::ask_keeper(Lock& lock, bool saves) {
  if (!profile_) return;
  must_settle_ = true;
  must_save_ = must_save_ || saves;
  if (has_worker_) return has_chores_.notify_one();
  tend_profile(lock);
}

void Scheduler::keep() {
  Lock lock(mutex_);
  while (true) {
    has_chores_.wait(lock, [&] { return must_settle_ || !profile_; });
    if (!profile_) return;
    tend_profile(lock);
  }
}

void Scheduler::tend_profile(Lock& lock) {
  const std::shared_ptr<Profile> profile = profile_;
  const auto without_lock = [&](void (Profile::*chore)()) {
    lock.unlock();
    try {
      const ForkFence fence;
      (*profile.*chore)();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // A memory carries its own failure, and what was not saved is tried again the next time.
    }
    lock.lock();
  };
  must_settle_ = false;
  const bool saves = std::exchange(must_save_, false);
  without_lock(&Profile::settle);
  for (const auto& other : drafts_) {
    const std::shared_ptr<DraftState> draft = other.lock();
    if (!draft || !draft->next_memory.valid()) continue;
    take_memory(*draft);
    read_examples(draft);
    expect_new_mail();  // which the profile may have caught up with
  }
  if (saves) without_lock(&Profile::save);
}

}  // namespace ec
