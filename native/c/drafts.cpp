#include "c/boundary.h"
#include "c/handles.h"
#include "c/suggestions.h"
#include "decode/limits.h"

namespace ec::c {
namespace {

void update(Draft& draft, const ec_context* context) {
  const ec_context given = read(context, "ec_context");
  if (given.field == EC_FIELD_SECRET) return draft.make_secret();
  if (given.field != EC_FIELD_TEXT && given.field != EC_FIELD_PRIVATE) {
    refuse("field", "must be EC_FIELD_TEXT, EC_FIELD_PRIVATE or EC_FIELD_SECRET.");
  }
  if (given.only_phrases != 0 && given.phrases == nullptr) {
    refuse("only_phrases", "needs a phrase set. Pass one as phrases.");
  }
  draft.set_context(
      {view(given.subject, "subject"), view(given.previous, "previous"), view(given.to, "to")},
      {.uses_profile = given.field == EC_FIELD_TEXT,
       .phrases = given.phrases != nullptr ? given.phrases->set : nullptr,
       .only_phrases = given.only_phrases != 0});
}

// With no `candidates`, it asks for one suggestion.
Call call_of(ec_text text, const ec_options* options, std::optional<size_t> candidates) {
  const ec_options given = read(options, "ec_options");
  Call call{view(text, "text"), view(given.after, "after"), {}, {}};
  // Written so that a NaN is refused.
  if (given.has_deadline != 0) {
    if (!(given.deadline_ms >= 0)) refuse("deadline_ms", "must be a number of 0 or more.");
    call.deadline_ms = given.deadline_ms;
  }
  if (candidates) {
    if (*candidates == 0) refuse("count", "must be 1 or more.");
    call.goal = {.threshold = 0,
                 .min_chars = 1,
                 .max_words = 1,
                 .candidates = std::min(*candidates, kMostCandidates)};
  } else if (given.has_threshold != 0) {
    if (!(given.threshold >= 0 && given.threshold <= 1)) {
      refuse("threshold", "must be a number from 0 to 1.");
    }
    call.goal.threshold = given.threshold;
  }
  if (given.min_chars > 0 && !candidates) {
    call.goal.min_chars = std::min(given.min_chars, kLargestInput);
  }
  if (given.max_words > 0) call.goal.max_words = std::min(given.max_words, kLargestInput);
  return call;
}

std::shared_ptr<Draft> draft_of(ec_draft* handle) { return required(handle, "The draft").draft; }

ec_status ask(ec_draft* draft, ec_text text, std::optional<size_t> candidates,
              const ec_options* options, ec_suggestion** found) {
  return guarded([&] {
    ec_suggestion*& out = result(found);
    out = hand_out(draft_of(draft)->ask(call_of(text, options, candidates)));
  });
}

ec_status request(ec_draft* draft, ec_text text, std::optional<size_t> candidates,
                  const ec_options* options, ec_callback callback, void* user) {
  return guarded([&] {
    const ec_draft own = required(draft, "The draft");
    own.courier->request(*own.draft, call_of(text, options, candidates),
                         required(callback, "The callback"), user);
  });
}

ec_stats public_form(const Stats& stats) {
  return {.struct_size = sizeof(ec_stats),
          .calls = stats.calls,
          .passes = stats.passes,
          .look_ahead_passes = stats.look_ahead_passes,
          .tokens_computed = stats.tokens_computed,
          .head_calls = stats.head.calls,
          .head_rows = stats.head.rows,
          .head_bytes = stats.head.bytes,
          .head_fallbacks = stats.head.fallbacks,
          .shown = stats.shown,
          .accepted = stats.accepted,
          .accepted_chars = stats.accepted_chars,
          .rejected = stats.rejected,
          .superseded = stats.superseded,
          .deadlines_missed = stats.deadlines_missed,
          .drafted_tokens = stats.guesses.made,
          .drafted_used = stats.guesses.used,
          .head_seconds = static_cast<double>(stats.head.nanoseconds) / 1e9,
          .constraint_seconds = std::chrono::duration<double>(stats.constraint_time).count()};
}

}  // namespace
}  // namespace ec::c

using namespace ec::c;

ec_status ec_draft_open(ec_composer* composer, const ec_context* context, ec_draft** draft) {
  return guarded([&] {
    ec_draft*& out = result(draft);
    const std::shared_ptr<Courier>& courier = required(composer, "The composer").courier;
    const auto opened = std::make_shared<ec::Draft>(courier->composer());
    update(*opened, context);
    out = new ec_draft{courier, opened};
  });
}

ec_status ec_draft_update(ec_draft* draft, const ec_context* context) {
  return guarded([&] { update(*draft_of(draft), context); });
}

ec_status ec_draft_suggest(ec_draft* draft, ec_text text, const ec_options* options,
                           ec_suggestion** found) {
  return ask(draft, text, std::nullopt, options, found);
}

ec_status ec_draft_candidates(ec_draft* draft, ec_text text, size_t count,
                              const ec_options* options, ec_suggestion** found) {
  return ask(draft, text, count, options, found);
}

ec_status ec_draft_request(ec_draft* draft, ec_text text, const ec_options* options,
                           ec_callback callback, void* user) {
  return request(draft, text, std::nullopt, options, callback, user);
}

ec_status ec_draft_request_candidates(ec_draft* draft, ec_text text, size_t count,
                                      const ec_options* options, ec_callback callback, void* user) {
  return request(draft, text, count, options, callback, user);
}

ec_status ec_draft_accept(ec_draft* draft, const ec_suggestion* suggestion, size_t words) {
  return guarded([&] {
    ec::Wiped<ec::Text> taken = read_suggestion(suggestion).words;
    if (words > 0 && words < taken.size()) taken.resize(words);
    size_t characters = 0;
    for (const ec::Text& word : taken) characters += ec::count_characters(word);
    draft_of(draft)->accept(characters);
  });
}

ec_status ec_draft_reject(ec_draft* draft, const ec_suggestion* suggestion) {
  return guarded([&] { draft_of(draft)->reject(read_suggestion(suggestion).keys.front()); });
}

ec_status ec_draft_stats(ec_draft* draft, ec_stats* stats) {
  return guarded([&] {
    const size_t size = declared_size(&required(stats, "stats"), "ec_stats");
    ec_stats own = public_form(draft_of(draft)->stats());
    own.struct_size = size;
    std::memcpy(static_cast<void*>(stats), &own, std::min(size, sizeof own));
  });
}

void ec_draft_close(ec_draft* draft) {
  if (draft != nullptr) guarded([&] { draft_of(draft)->close(); });
}

void ec_draft_free(ec_draft* draft) {
  ec_draft_close(draft);
  delete draft;
}
