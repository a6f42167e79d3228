#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "session/draft_state.h"

namespace ec {

// The calls in progress, and the rules for which goes first and when each ends. It has no lock.
class JobQueue {
 public:
  // The job supersedes its draft's requests, but not other threads' blocking calls.
  void add(const std::shared_ptr<Job>& job);

  // The newest call, unless one has waited too long; else a session's tail, or work whose deadline
  // has passed.
  std::shared_ptr<Job> most_urgent() const;

  // Puts the best so far, or the answer, in the view of the job's session.
  void show(Job& job);
  void announce_view(const DraftState& draft);

  // Each of these answers a job at most once.
  void finish(Job& job);
  void expire(Job& job);
  // With silence: the jobs of one draft, or of all.
  void abandon(const DraftState* draft = nullptr);
  void drop_expired();

  // Expires the requests that are due, and returns when the next one is.
  std::optional<Clock::time_point> expire_requests();
  static std::optional<Clock::time_point> due_time(const Job& job);

  // Answers to requests, in the order that they were given.
  std::deque<Answer>& answers() { return answers_; }

 private:
  void answer(Job& job);

  std::vector<std::shared_ptr<Job>> jobs_;  // oldest first
  std::deque<Answer> answers_;
};

}  // namespace ec
