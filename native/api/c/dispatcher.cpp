#include "api/c/dispatcher.h"

#include <atomic>
#include <system_error>
#include <utility>
#include <vector>

#include "api/c/boundary.h"
#include "api/c/suggestions.h"
#include "base/error.h"
#include "base/fork_fence.h"
#include "base/platform.h"
#include "base/start_thread.h"

namespace ec::c {
namespace {

std::mutex opened_mutex;
// Never destroyed: threads of the host may open composers while it exits.
std::vector<std::weak_ptr<Dispatcher>>& opened = *new std::vector<std::weak_ptr<Dispatcher>>;
std::atomic<bool> is_exiting = false;

// A pass must not run on while ONNX Runtime's statics are destroyed. The host's own may be gone
// already, so no more callbacks are made.
void stop_workers() {
  is_exiting = true;
  guarded([] {
    const std::scoped_lock lock(opened_mutex);
    for (const auto& other : opened) {
      if (const auto dispatcher = other.lock()) dispatcher->close();
    }
  });
}

}  // namespace

std::shared_ptr<Dispatcher> Dispatcher::open(const ModelOptions& options,
                                             const std::optional<std::filesystem::path>& profile,
                                             bool has_threads) {
  // A forked child has the thread's object without the thread, and leaves it as it is.
  const std::shared_ptr<Dispatcher> dispatcher(new Dispatcher(options, profile, has_threads),
                                               [](const Dispatcher* own) {
                                                 if (!own->composer_.is_inherited()) delete own;
                                               });
  const ForkFence fence;
  // After the first pass, so that it runs before the destructors of all that the pass has made.
  [[maybe_unused]] static const bool is_registered = before_exit(stop_workers);
  const std::scoped_lock lock(opened_mutex);
  std::erase_if(opened, [](const auto& other) { return other.expired(); });
  opened.push_back(dispatcher);
  return dispatcher;
}

Dispatcher::Dispatcher(const ModelOptions& options,
                       const std::optional<std::filesystem::path>& profile, bool has_threads)
    : has_threads_(has_threads), composer_(options, profile, has_threads) {}

// Only the thread itself, as its last act, destroys a dispatcher whose thread was not joined.
Dispatcher::~Dispatcher() {
  if (thread_.joinable()) thread_.detach();
}

void Dispatcher::start_thread() {
  if (has_threads_ && !is_closed_ && thread_id_ == std::thread::id()) {
    try {
      thread_ = ec::start_thread([self = shared_from_this()] { self->deliver_all(); });
    } catch (const std::system_error&) {
      fail_to_start_thread();
    }
    thread_id_ = thread_.get_id();
  }
}

void Dispatcher::request(Draft& draft, const Call& call, ec_callback callback, void* user) {
  draft.check_process();
  // Held throughout, so that a request is either refused or has a thread to deliver it.
  const std::scoped_lock lock(mutex_);
  start_thread();
  const uint64_t ticket = ++last_ticket_;
  addresses_[ticket] = {callback, user};
  try {
    draft.request(call, ticket);
  } catch (...) {
    addresses_.erase(ticket);
    throw;
  }
}

uint64_t Dispatcher::listen(Session& session, std::function<void()> on_change) {
  const std::scoped_lock lock(mutex_);
  start_thread();
  session.listen(++last_ticket_);
  listeners_[last_ticket_] = std::make_shared<const std::function<void()>>(std::move(on_change));
  return last_ticket_;
}

void Dispatcher::stop_listening(uint64_t ticket) {
  if (ticket == 0 || composer_.is_inherited()) return;
  std::unique_lock lock(mutex_);
  listeners_.erase(ticket);
  if (thread_id_ == std::this_thread::get_id() || is_exiting) return;
  has_returned_.wait(lock, [&] { return busy_listener_ != ticket; });
}

void Dispatcher::close() {
  if (composer_.is_inherited()) return;
  composer_.close();
  {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    if (thread_id_ == std::this_thread::get_id()) return;
  }
  if (is_exiting) {
    // A callback may block for ever, so the thread is let go rather than waited for.
    const std::unique_lock lock(joining_, std::try_to_lock);
    if (lock && thread_.joinable()) thread_.detach();
    return;
  }
  if (!has_threads_) deliver_on_this_thread();
  const std::scoped_lock lock(joining_);
  if (thread_.joinable()) thread_.join();
}

std::optional<Clock::time_point> Dispatcher::step() {
  const auto next = composer_.step();
  // A callback may have asked for more.
  return deliver_on_this_thread() ? Clock::now() : next;
}

bool Dispatcher::deliver_on_this_thread() {
  const auto set_thread = [&](std::thread::id thread) {
    const std::scoped_lock lock(mutex_);
    thread_id_ = thread;
  };
  if (const std::scoped_lock lock(mutex_); thread_id_ == std::this_thread::get_id()) return false;
  const std::scoped_lock delivering(joining_);
  set_thread(std::this_thread::get_id());
  const bool had_any = deliver_all();
  set_thread({});
  return had_any;
}

bool Dispatcher::deliver_all() {
  bool had_any = false;
  guarded([&] {
    for (; std::optional<Answer> answer = composer_.next_answer(); had_any = true) deliver(*answer);
  });
  return had_any;
}

void Dispatcher::deliver(Answer& answer) {
  std::unique_lock lock(mutex_);
  if (const auto found = listeners_.find(answer.ticket); found != listeners_.end() && !is_exiting) {
    const auto on_change = found->second;
    busy_listener_ = answer.ticket;
    lock.unlock();
    guarded(*on_change);
    lock.lock();
    busy_listener_ = 0;
    return has_returned_.notify_all();
  }
  const auto address = addresses_.extract(answer.ticket);
  lock.unlock();
  if (!address || is_exiting) return;
  ec_suggestion* found = nullptr;
  const ec_status status = guarded([&] {
    if (answer.failure) std::rethrow_exception(answer.failure);
    found = hand_out(std::move(answer.suggestions));
  });
  // What a C++ host's callback throws must not end the process, nor cost the other answers.
  guarded([&] { address.mapped().callback(address.mapped().user, status, found); });
}

}  // namespace ec::c
