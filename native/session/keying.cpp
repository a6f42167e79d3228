// The worker's idle time: keys for the profile's mail.
#include "base/fork_fence.h"
#include "session/scheduler.h"

namespace ec {
namespace {

// Longer than the gap between two keys, so that typing never pays for it.
constexpr auto kPauseAfterCall = std::chrono::milliseconds(400);
constexpr auto kPauseAfterLearning = std::chrono::milliseconds(50);
constexpr size_t kMailsPerSave = 32;

}  // namespace

void Scheduler::expect_keys() {
  if (!profile_) return;
  ++keys_asked_;
  idle_from_ = std::max(idle_from_, Clock::now() + kPauseAfterLearning);
  has_work_.notify_one();
}

void Scheduler::postpone_keys() { idle_from_ = Clock::now() + kPauseAfterCall; }

bool Scheduler::has_keys_to_write() const { return keys_done_ < keys_asked_ && looks_ahead_; }

void Scheduler::write_keys(Lock& lock, Workspace& workspace) {
  const std::shared_ptr<Profile> profile = profile_;
  const uint64_t asked = keys_asked_;
  bool is_done = false, is_busy = false;
  is_looking_ahead_ = true;
  lock.unlock();
  try {
    const ForkFence fence;
    if (!key_writer_) {
      const auto [is_known, mail] = profile->next_unkeyed();
      if (mail) key_writer_.emplace(workspace, mail);
      is_done = is_known && !mail;
      is_busy = !is_known;
      if (is_done || ++keyed_mails_ % kMailsPerSave == 0) profile->try_save();
    } else if (const auto passage = key_writer_->step(workspace, kRowsInPass, stop_)) {
      is_busy = !profile->try_add(passage);
      if (!is_busy) key_writer_.reset();
    }
  } catch (const std::exception&) {
    // Keys are an extra, and a fault of the model's will reach the host with its next call.
    key_writer_.reset();
    is_done = true;
  }
  lock.lock();
  is_looking_ahead_ = false;
  if (is_done) keys_done_ = asked;
  if (is_busy) postpone_keys();
}

}  // namespace ec
