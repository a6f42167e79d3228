// What the host's threads and the worker share. The scheduler's mutex guards all of it.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>

#include "api/session/ghost.h"
#include "api/session/stats.h"
#include "engine/cache/tree.h"
#include "judge/presenters/completion.h"
#include "judge/query/briefing.h"
#include "judge/query/query.h"
#include "sources/profile/profile.h"

namespace ec {

using Clock = std::chrono::steady_clock;

inline std::optional<Clock::time_point> time_after(Clock::time_point start,
                                                   std::optional<double> milliseconds) {
  if (!milliseconds) return std::nullopt;
  const std::chrono::duration<double, std::milli> time(std::clamp(*milliseconds, 0.0, 1e9));
  return start + std::chrono::duration_cast<Clock::duration>(time);
}

// Candidates, and the normalised text that they are for.
struct Bar {
  Text typed;
  Suggestions candidates;
};

struct DraftState {
  Owner id = 0;
  std::shared_ptr<const Context> context;  // none in a secret field
  Wiped<uint64_t> rejected;
  Wiped<uint64_t> inherited;   // what the writer had rejected in earlier fields
  bool leaves_traces = false;  // it is neither private nor secret
  // Feedback names only a suggestion. These tell whether that was a correction, and a pick's place.
  std::array<uint64_t, 16> correction_ids{};  // newest first
  std::shared_ptr<const Bar> bar;             // the latest, where a profile may learn from it
  bool uses_profile = false;
  std::shared_ptr<const Memory> memory;
  FutureMemory next_memory;           // while that is still being read
  std::exception_ptr memory_failure;  // for the next call; later ones go without a memory
  std::shared_ptr<Briefing>
      briefing;  // of that memory and the context; only the worker looks inside
  bool has_read_examples = false;
  std::shared_ptr<const PhraseSet> phrases;
  bool only_phrases = false;
  Stats stats;
  bool is_closed = false;

  // Of a session.
  std::optional<GhostState> ghost;
  uint64_t listener = 0;       // the ticket that tells of a new view
  std::exception_ptr failure;  // of an answer for the latest text
  size_t waiters = 0;          // threads that wait for its view

  // After its memory or its context has changed.
  void renew_briefing() {
    briefing = memory && context ? make_wiped<Briefing>(memory, context) : nullptr;
    has_read_examples = false;
  }
  // Whether its examples are still to be read.
  bool lacks_examples() const { return briefing && !only_phrases && !has_read_examples; }
};

// The end of one call, or the news that a session's view has changed.
struct Answer {
  uint64_t ticket = 0;  // of a request; 0 for a blocking call
  Suggestions suggestions;
  std::exception_ptr failure;
};

struct Job {
  std::shared_ptr<DraftState> draft;
  Query query;  // with no memory: the briefing adds that
  std::shared_ptr<Briefing> briefing;
  Text spelled;  // the end of the host's own text, where the goal may replace it
  // Of a bar inside a word: its second half, which the query and `spelled` end with, and how many
  // candidates the host wants.
  Text rest;
  size_t most_kept = 0;
  Clock::time_point created;
  std::optional<Clock::time_point> deadline;
  Answer answer;
  uint64_t revision = 0;  // of a session's text; its answer goes to the view
  bool awaits_memory = false;
  bool was_tried = false;
  // It is answered without the examples, which are not read yet. A session's is then served again.
  bool is_early = false;
  bool was_early = false;
  // Past its deadline a job is answered, but goes on: the next key will need the same nodes.
  bool is_answered = false;
  bool has_shown_start = false;            // a session has its first word, and the tail can wait
  std::shared_ptr<Completion> completion;  // the worker's alone
  // What it lacked when it last ran, from the root: a pass may give a node's number to another.
  std::vector<Tokens> lacking;

  // Otherwise it only fills the view of a session.
  bool is_awaited() const { return revision == 0 || draft->waiters > 0; }
  // The correction of a word that a key has ended. It goes on, whatever is typed next.
  bool is_late() const {
    return revision != 0 && query.goal.is_correction() && draft->ghost->typist().awaits(revision);
  }
};

}  // namespace ec
