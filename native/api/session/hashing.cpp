// The worker's idle time: hashes for the profile's mail.
#include "api/session/scheduler.h"
#include "base/fork_fence.h"

namespace ec {
namespace {

// Longer than the gap between two keys, so that typing never pays for it.
constexpr auto kPauseAfterCall = std::chrono::milliseconds(400);
constexpr auto kPauseAfterLearning = std::chrono::milliseconds(50);
constexpr size_t kMailsPerSave = 32;

}  // namespace

void Scheduler::expect_new_mail() {
  if (!profile_) return;
  ++hashing_asked_;
  idle_from_ = std::max(idle_from_, Clock::now() + kPauseAfterLearning);
  has_work_.notify_one();
}

void Scheduler::postpone_hashing() { idle_from_ = Clock::now() + kPauseAfterCall; }

bool Scheduler::has_mail_to_hash() const { return hashing_done_ < hashing_asked_ && looks_ahead_; }

void Scheduler::hash_mail(Lock& lock, Workspace& workspace) {
  const std::shared_ptr<Profile> profile = profile_;
  const uint64_t asked = hashing_asked_;
  bool is_done = false, is_busy = false;
  is_looking_ahead_ = is_hashing_ = true;
  lock.unlock();
  try {
    const ForkFence fence;
    if (!hasher_) {
      const auto [is_known, mail] = profile->next_unhashed();
      if (mail) hasher_.emplace(workspace, mail);
      is_done = is_known && !mail;
      is_busy = !is_known;
      if (is_done || ++hashed_mails_ % kMailsPerSave == 0) profile->try_save();
    } else if (const auto passage = hasher_->step(workspace, budget_.rows(), stop_)) {
      is_busy = !profile->try_add(passage);
      if (!is_busy) hasher_.reset();
    }
  } catch (const std::exception&) {
    // Hashes are an extra, and a fault of the model's will reach the host with its next call.
    hasher_.reset();
    is_done = true;
  }
  lock.lock();
  is_looking_ahead_ = is_hashing_ = false;
  if (is_done) hashing_done_ = asked;
  if (is_busy) postpone_hashing();
}

}  // namespace ec
