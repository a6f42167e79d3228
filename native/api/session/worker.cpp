// The worker's side of the scheduler.
#include <algorithm>
#include <utility>

#include "api/session/scheduler.h"
#include "api/session/spelling.h"
#include "base/fork_fence.h"
#include "base/hash.h"
#include "judge/search/spare_rows.h"

namespace ec {
namespace {

// The caller's thread gets the processor first, and a burst of keys starts nothing in vain.
constexpr auto kPauseBeforeLookAhead = std::chrono::milliseconds(2);

// Moves what the last step has done into the counters.
void count_work(Workspace& workspace, Stats& stats) {
  using Seconds = std::chrono::duration<double>;
  const HeadWork head = workspace.head.take_work();
  stats.head_calls += head.calls;
  stats.head_rows += head.rows;
  stats.head_bytes += head.bytes;
  stats.head_fallbacks += head.fallbacks;
  stats.head_seconds += Seconds(std::chrono::nanoseconds(head.nanoseconds)).count();
  stats.constraint_seconds += Seconds(std::exchange(workspace.constraint_time, {})).count();
  const SpeculationCounts guesses = workspace.tree.take_speculation_counts();
  workspace.speculator.account(guesses);
  stats.drafted_tokens += guesses.made;
  stats.drafted_used += guesses.used;
}

// A call with no deadline waits for the examples, so that its answer never depends on the pace.
Query briefed(Workspace& workspace, Job& job, bool& lacks_examples) {
  if (!job.briefing) return job.query;
  const Model& model = *workspace.model;
  const bool wants_examples = Briefing::wants_examples(job.query);
  if (wants_examples && !job.was_early && (job.revision != 0 || job.deadline)) {
    const std::shared_ptr<const Context>& longer = job.briefing->context(model);
    lacks_examples = longer->tokens.size() > job.query.context->tokens.size() &&
                     !workspace.tree.walk(Tree::kRoot, longer->tokens).chain.empty();
  }
  return job.briefing->applied(model, job.query, wants_examples && !lacks_examples);
}

std::shared_ptr<Completion> start(Workspace& workspace, Query query, LookAhead* foresight) {
  std::shared_ptr<Completion> begun = foresight != nullptr ? foresight->take(query) : nullptr;
  return begun ? begun : make_wiped<Completion>(workspace, std::move(query));
}

void keep_lacking(const Tree& tree, Job& job, const std::vector<MissingNodes>& missing) {
  job.lacking.clear();
  for (const MissingNodes& gap : missing) job.lacking.push_back(tree.tokens_through(gap));
}

// What another job lacks rides in a pass that is due anyway.
void add_lacking(Tree& tree, const Job& other, std::vector<MissingNodes>& missing) {
  if (missing.empty()) return;
  for (const Tokens& way : other.lacking) {
    if (MissingNodes gap = tree.walk(Tree::kRoot, way); !gap.chain.empty())
      missing.push_back(std::move(gap));
  }
}

}  // namespace

void Scheduler::work() {
  Lock lock(mutex_);
  while (model_) {
    const auto next = step(lock);
    if (!next) {
      has_work_.wait(lock);
    } else if (*next > Clock::now()) {
      has_work_.wait_until(lock, *next);
    }
  }
  shut_down(lock);
}

std::optional<Clock::time_point> Scheduler::step(Lock& lock) {
  Workspace& workspace = *workspace_;
  stop_ = false;
  is_awaited_ = false;
  const auto job = queue_.most_urgent();
  // Looking ahead in the field in use goes before all that nobody waits for in another.
  const bool is_pressing = job && (job->draft->id == in_use_ || queue_.has_awaited());
  if (wipes_done_ < wipes_asked_) {
    wipe_nodes(lock, workspace);
  } else if (job && (is_pressing || !has_look_ahead())) {
    serve(lock, workspace, job);
  } else if (!unread_.empty() && (!has_look_ahead() || next_unread()->id == in_use_)) {
    read_next_context(lock, workspace);
  } else if (!has_look_ahead() && !has_mail_to_hash()) {
    return std::nullopt;
  } else if (const auto start = has_look_ahead() ? look_ahead_task_->start : idle_from_;
             start > Clock::now()) {
    return start;
  } else if (has_look_ahead()) {
    look_ahead(lock, workspace);
  } else {
    hash_mail(lock, workspace);
  }
  return Clock::now();
}

void Scheduler::shut_down(Lock& lock) {
  look_ahead_task_.reset();
  unread_.clear();
  must_trim_ = true;
  wipe_nodes(lock, *workspace_);
  wipes_done_ = UINT64_MAX;
  lock.unlock();
  workspace_.reset();
}

void Scheduler::wipe_nodes(Lock& lock, Workspace& workspace) {
  const std::vector<Owner> owners = std::exchange(to_release_, {});
  const bool trims = std::exchange(must_trim_, false);
  const uint64_t asked = wipes_asked_;
  lock.unlock();
  {
    const ForkFence fence;
    for (const Owner owner : owners) workspace.tree.release(owner);
    if (trims) {
      workspace.tree.clear();
      hasher_.reset();
    }
    workspace.wipe_scratch();
  }
  lock.lock();
  wipes_done_ = asked;
  announce();
}

template <class Step>
std::exception_ptr Scheduler::run_step(Lock& lock, Workspace& workspace, DraftState& draft,
                                       const Step& step) {
  std::exception_ptr failure;
  busy_for_ = &draft;
  lock.unlock();
  try {
    const ForkFence fence;
    step();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  lock.lock();
  busy_for_ = nullptr;
  count_work(workspace, draft.stats);
  return failure;
}

bool Scheduler::run_pass(Lock& lock, Workspace& workspace, DraftState& draft,
                         std::vector<MissingNodes>& missing, std::exception_ptr& failure,
                         std::span<const MissingNodes> alternatives) {
  if (failure || missing.empty() || stop_) return false;
  size_t rows = 0;
  const std::shared_ptr<Briefing> briefing = draft.only_phrases ? nullptr : draft.briefing;
  failure = run_step(lock, workspace, draft, [&] {
    if (briefing)
      workspace.speculator.add_speculative_nodes(workspace, *briefing->memory(), missing);
    fill_spare_rows(workspace, workspace.executor->row_cost(), missing, alternatives);
    const auto start = Clock::now();
    rows = workspace.tree.grow(missing, budget_.rows(), &stop_);
    budget_.record(rows, Clock::now() - start);
  });
  draft.stats.passes += rows > 0 ? 1 : 0;
  draft.stats.tokens_computed += rows;
  return rows > 0;
}

void Scheduler::serve(Lock& lock, Workspace& workspace, const std::shared_ptr<Job>& job) {
  Outcome outcome;
  std::vector<MissingNodes> alternatives;
  bool is_done = false, is_early = job->is_early;
  std::shared_ptr<LookAhead> next;
  std::shared_ptr<const Bar> bar;
  const std::shared_ptr<LookAhead> foresight =
      look_ahead_task_ && look_ahead_task_->draft == job->draft ? look_ahead_task_->parts[0]
                                                                : nullptr;
  const bool keeps_bar =
      job->draft->uses_profile && job->revision == 0 && job->query.goal.candidates > 0;
  const std::exception_ptr memory_failure = std::exchange(job->draft->memory_failure, nullptr);
  const auto beside = queue_.jobs_beside(*job);
  is_awaited_ = job->is_awaited();
  workspace.tree.begin_use(job->draft->id, job->draft->id != in_use_);
  std::exception_ptr failure = run_step(lock, workspace, *job->draft, [&] {
    if (memory_failure) std::rethrow_exception(memory_failure);
    if (!job->completion)
      job->completion = start(workspace, briefed(workspace, *job, is_early), foresight.get());
    Completion& completion = *job->completion;
    outcome = completion.run();
    // Only a session shows a first word by itself.
    if (job->revision == 0 && outcome.missing.empty() && !completion.is_done()) {
      outcome = completion.run();
    }
    if (!outcome.missing.empty()) alternatives = completion.alternatives();
    // Look-ahead needs the normalised spelling, and a failure must not leave that in the answer.
    const Suggestions found = std::exchange(outcome.best, {});
    Suggestions best = found;
    const Goal& goal = job->query.goal;
    if (!goal.ranks) respell(best, job->spelled);
    if (!job->rest.empty()) {
      split_at_cursor(best, job->spelled, job->rest);
      best.resize(std::min(best.size(), job->most_kept));
    }
    if (keeps_bar) bar = make_wiped<Bar>(Bar{job->query.typed, best});
    outcome.best = std::move(best);
    // Nobody types along an explanation, the host's own options, or a word's second half.
    if (completion.is_done() && !goal.explains && !goal.ranks && job->rest.empty()) {
      next = make_wiped<LookAhead>(workspace, completion.judge(), found);
    }
    is_done = completion.is_done();
    keep_lacking(workspace.tree, *job, outcome.missing);
    for (const auto& other : beside) {
      if (other && other->is_early == is_early)
        add_lacking(workspace.tree, *other, outcome.missing);
    }
  });
  job->was_tried = true;
  job->is_early = is_early;
  if (bar && !job->is_answered) job->draft->bar = std::move(bar);
  if (!job->is_answered) job->answer.suggestions = std::move(outcome.best);
  if (job->revision != 0 && !job->is_answered && !is_done && !failure && !job->has_shown_start &&
      job->completion->has_started_tail() && !job->answer.suggestions.empty()) {
    job->has_shown_start = true;
    queue_.show(*job);
    announce();
  }
  if (!outcome.missing.empty() && job->deadline) {
    announce();
    if (job->answer.ticket != 0) has_answers_.notify_all();
  }
  // Every new call is first tried against the tree as it is.
  if (queue_.most_urgent() == job &&
      run_pass(lock, workspace, *job->draft, outcome.missing, failure, alternatives)) {
    queue_.retry_corrections(*job);
  }
  if (!is_done && !failure) return;
  if (job->is_early && job->revision != 0 && !job->is_answered && !failure) {
    queue_.show(*job);
    job->completion.reset();
    job->is_early = false;
    job->was_early = job->has_shown_start = true;
    return announce();
  }
  DraftState& draft = *job->draft;
  const bool had_examples = !job->is_early && Briefing::wants_examples(job->query);
  if (had_examples && job->briefing == draft.briefing) draft.has_read_examples = true;
  if (job->is_early) draft.has_read_examples = false;  // the tree may have dropped them
  if (!must_trim_) read_examples(job->draft);

  if (!job->is_answered) job->answer.failure = failure;
  queue_.finish(*job);
  if (next && looks_ahead_ && !stop_ && !must_trim_) plan_look_ahead(*job, std::move(next));
  announce();
}

bool Scheduler::LookAheadTask::is_for(const Job& job) const {
  return !is_finished && draft == job.draft && text_hash == hash_bytes(job.query.typed);
}

void Scheduler::plan_look_ahead(const Job& job, std::shared_ptr<LookAhead> part) {
  if (job.query.goal.is_correction() || job.draft->id != in_use_) return;
  if (!look_ahead_task_ || !look_ahead_task_->is_for(job)) {
    look_ahead_task_ = {job.draft, hash_bytes(job.query.typed), {}, {}};
  }
  look_ahead_task_->parts[job.query.goal.candidates > 0 ? 1 : 0] = std::move(part);
  look_ahead_task_->start = Clock::now() + kPauseBeforeLookAhead;
}

const std::shared_ptr<DraftState>& Scheduler::next_unread() const {
  const auto in_use = std::ranges::find(unread_, in_use_, &DraftState::id);
  return in_use != unread_.end() ? *in_use : unread_.back();
}

// A failure here or in look-ahead has nobody to go to. The next call will meet it again.
void Scheduler::read_next_context(Lock& lock, Workspace& workspace) {
  const std::shared_ptr<DraftState> draft = next_unread();
  const std::shared_ptr<const Context> context = draft->context;
  const std::shared_ptr<Briefing> briefing = draft->briefing;
  const bool wants_examples = draft->lacks_examples();
  bool is_for_examples = false;
  std::vector<MissingNodes> missing;
  workspace.tree.begin_use(draft->id, draft->id != in_use_);
  std::exception_ptr failure = run_step(lock, workspace, *draft, [&] {
    MissingNodes gap = workspace.tree.walk(Tree::kRoot, context->tokens);
    is_for_examples = wants_examples && gap.chain.empty();
    if (is_for_examples)
      gap = workspace.tree.walk(Tree::kRoot, briefing->context(*workspace.model)->tokens);
    if (!gap.chain.empty()) missing.push_back(std::move(gap));
  });
  // A key may have come meanwhile, and one that comes later stops the pass.
  if (is_for_examples && !missing.empty() && queue_.most_urgent()) return;
  is_looking_ahead_ = is_for_examples;
  const bool has_run = run_pass(lock, workspace, *draft, missing, failure);
  is_looking_ahead_ = false;
  if (has_run || stop_ || draft->context != context || draft->briefing != briefing) return;
  draft->has_read_examples = draft->has_read_examples || wants_examples;
  std::erase(unread_, draft);
}

void Scheduler::look_ahead(Lock& lock, Workspace& workspace) {
  const LookAheadTask task = *look_ahead_task_;
  std::vector<MissingNodes> missing, alternatives;
  is_looking_ahead_ = true;
  workspace.tree.begin_use(task.draft->id);
  std::exception_ptr failure = run_step(lock, workspace, *task.draft, [&] {
    for (const std::shared_ptr<LookAhead>& part : task.parts) {
      if (!part || stop_) continue;
      PassPlan plan = part->next_pass(stop_);
      for (MissingNodes& gap : plan.alternatives) alternatives.push_back(std::move(gap));
      for (MissingNodes& gap : plan.missing) missing.push_back(std::move(gap));
      // Ghost text needs most of what a bar does. Beside it, a bar starts only a key's first pass.
      if (missing.empty() && task.has_run) break;
    }
  });
  if (run_pass(lock, workspace, *task.draft, missing, failure, alternatives)) {
    ++task.draft->stats.look_ahead_passes;
    if (look_ahead_task_) look_ahead_task_->has_run = true;
  } else if (look_ahead_task_) {
    look_ahead_task_->is_finished = true;
  }
  is_looking_ahead_ = false;
}

}  // namespace ec
