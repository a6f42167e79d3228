#include "api/session/job_queue.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

namespace ec {
namespace {

// Without this, a busy thread's new calls could keep another's waiting for ever.
constexpr auto kLongestWait = std::chrono::milliseconds(250);
// Even with no time left, a call gets the answer that is already in the tree.
constexpr auto kTimeForFirstTry = std::chrono::milliseconds(3);

}  // namespace

void JobQueue::answer(Job& job) {
  if (job.is_answered) return;
  job.is_answered = true;
  const Suggestions& found = job.answer.suggestions;
  const Goal& goal = job.query.goal;
  if (goal.candidates == 0 && !goal.corrects && !goal.explains && !goal.ranks) {
    job.draft->stats.shown += found.size();
  }
  if (goal.is_correction() && !found.empty()) {
    auto& ids = job.draft->correction_ids;
    std::shift_right(ids.begin(), ids.end(), 1);
    ids.front() = found.front().word_ids.front();
  }
  if (job.revision != 0) show(job);
  if (job.answer.ticket != 0) answers_.push_back(std::move(job.answer));
}

void JobQueue::show(Job& job) {
  GhostState& ghost = *job.draft->ghost;
  Suggestions found = std::exchange(job.answer.suggestions, {});
  if (job.is_late() && (job.is_answered || !found.empty()) &&
      ghost.receive_late(job.revision, found))
    announce_view(*job.draft);
  if (job.revision != ghost.revision()) return;
  const Goal& goal = job.query.goal;
  if (job.is_early && !job.is_answered) {
    if (ghost.preview(goal.candidates > 0, goal.is_correction(), std::move(found)))
      announce_view(*job.draft);
    return;
  }
  const bool is_changed =
      goal.candidates > 0 ? ghost.receive_candidates(job.revision, std::move(found))
      : goal.corrects     ? ghost.receive_correction(job.revision, std::move(found))
                          : ghost.receive_ghost(job.revision, std::move(found), job.is_answered);
  if (job.answer.failure) job.draft->failure = job.answer.failure;
  if (is_changed) announce_view(*job.draft);
}

void JobQueue::announce_view(const DraftState& draft) {
  if (draft.listener == 0) return;
  const std::span waiting = std::span(answers_).subspan(taken_);
  if (std::ranges::find(waiting, draft.listener, &Answer::ticket) != waiting.end()) return;
  answers_.push_back({draft.listener, {}, nullptr});
}

void JobQueue::make_room(size_t drafts) {
  const size_t waiting = answers_.size() - taken_ + jobs_.size() + 1 + drafts;
  // Those that were taken keep their place until they outnumber the rest.
  if (answers_.capacity() < 2 * waiting + 1) answers_.reserve(4 * waiting);
}

Answer JobQueue::take_answer() {
  Answer answer = std::move(answers_[taken_++]);
  if (2 * taken_ >= answers_.size()) {
    answers_.erase(answers_.begin(), answers_.begin() + static_cast<ptrdiff_t>(taken_));
    taken_ = 0;
  }
  return answer;
}

void JobQueue::add(const std::shared_ptr<Job>& job) {
  std::erase_if(jobs_, [&](const std::shared_ptr<Job>& older) {
    if (older->draft != job->draft || older->is_late()) return false;
    if (!older->is_answered && (older->answer.ticket != 0 || older->revision != job->revision)) {
      ++older->draft->stats.superseded;
      older->answer.suggestions.clear();
      answer(*older);
    }
    return older->is_answered;
  });
  jobs_.push_back(job);
}

std::shared_ptr<Job> JobQueue::most_urgent() const {
  const Clock::time_point overdue = Clock::now() - kLongestWait;
  const auto rank = [&](const Job& job) {
    return std::tuple(!job.is_answered, job.draft == jobs_.back()->draft, !job.has_shown_start);
  };
  std::shared_ptr<Job> oldest_overdue, best;
  for (const auto& job : jobs_) {
    if (job->awaits_memory) continue;
    if (!best || rank(*job) >= rank(*best)) best = job;
    if (job->is_answered) continue;
    // In another field, the first try can wait unless somebody does.
    if (!job->was_tried && (job->is_awaited() || job->draft == jobs_.back()->draft)) return job;
    if (!oldest_overdue && (job->is_late() || (job->is_awaited() && job->created <= overdue)))
      oldest_overdue = job;
  }
  return oldest_overdue ? oldest_overdue : best;
}

bool JobQueue::has_awaited() const {
  return std::ranges::any_of(jobs_, [](const auto& job) {
    return !job->is_answered && !job->awaits_memory && (job->is_awaited() || job->is_late());
  });
}

void JobQueue::resume(const DraftState& draft) {
  for (const auto& job : jobs_) {
    if (job->draft.get() != &draft || !job->awaits_memory) continue;
    job->briefing = draft.briefing;
    job->awaits_memory = false;
  }
}

std::array<std::shared_ptr<const Job>, 2> JobQueue::jobs_beside(const Job& served) const {
  std::array<std::shared_ptr<const Job>, 2> found;
  for (const auto& job : jobs_) {
    if (job.get() != &served && job->draft == served.draft && job->revision != 0 &&
        job->revision == served.revision)
      found[found[0] ? 1 : 0] = job;
  }
  return found;
}

void JobQueue::retry_corrections(const Job& served) {
  for (const auto& job : jobs_) {
    const bool is_beside = job.get() != &served && job->draft == served.draft;
    if (is_beside && job->revision != 0 && job->query.goal.corrects) job->was_tried = false;
  }
}

void JobQueue::finish(Job& job) {
  answer(job);
  std::erase_if(jobs_, [&](const auto& other) { return other.get() == &job; });
}

void JobQueue::expire(Job& job) {
  if (!job.is_answered) ++job.draft->stats.deadlines_missed;
  answer(job);
}

void JobQueue::abandon(const DraftState* draft) {
  std::erase_if(jobs_, [&](const std::shared_ptr<Job>& job) {
    if (draft != nullptr && job->draft.get() != draft) return false;
    if (!job->is_answered) job->answer.suggestions.clear();
    answer(*job);
    return true;
  });
}

void JobQueue::drop_expired() {
  std::erase_if(jobs_, [](const auto& job) { return job->is_answered; });
}

std::optional<Clock::time_point> JobQueue::due_time(const Job& job) {
  if (!job.deadline || job.was_tried) return job.deadline;
  return std::max(*job.deadline, job.created + kTimeForFirstTry);
}

std::optional<Clock::time_point> JobQueue::expire_requests() {
  std::optional<Clock::time_point> next;
  for (const auto& job : jobs_) {
    const auto due = due_time(*job);
    if (job->is_answered || job->answer.ticket == 0 || !due) continue;
    if (*due <= Clock::now()) {
      expire(*job);
    } else {
      next = std::min(next.value_or(*due), *due);
    }
  }
  return next;
}

}  // namespace ec
