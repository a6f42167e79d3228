#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "api/session/draft_state.h"

namespace ec {

// The calls in progress, and the rules for which goes first and when each ends. It has no lock.
// Only `add` and `make_room` allocate, so that calls can still end when memory has run out.
class JobQueue {
 public:
  // The job supersedes its draft's requests, but not other threads' blocking calls, nor a late
  // correction.
  void add(const std::shared_ptr<Job>& job);
  // For the answers of all jobs and one more, and for one new view of each of so many drafts.
  void make_room(size_t drafts);

  // The field that was last asked goes first, with its tail, unless somebody has waited too long
  // for another, or a correction is late. Then come the newest first words, tails, and work whose
  // deadline has passed.
  std::shared_ptr<Job> most_urgent() const;
  // Whether somebody waits for a job that can be served.
  bool has_awaited() const;

  // The draft's jobs that awaited its memory get the one that it now has.
  void resume(const DraftState& draft);

  // Of a session's ghost text, bar and correction, the other two. Some may be null.
  std::array<std::shared_ptr<const Job>, 2> jobs_beside(const Job& served) const;
  // A pass for this job may have given its session's corrections all that they lack, and the next
  // key may be the space that needs them.
  void retry_corrections(const Job& served);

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
  bool has_answer() const { return taken_ < answers_.size(); }
  Answer take_answer();

 private:
  void answer(Job& job);

  std::vector<std::shared_ptr<Job>> jobs_;  // oldest first
  Wiped<Answer> answers_;
  size_t taken_ = 0;
};

}  // namespace ec
