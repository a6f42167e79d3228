#include "judge/search/constraint.h"

#include <algorithm>

namespace ec {
namespace {

constexpr size_t kMostVisits = 192;

struct Visit {
  ByteTrie::Node in_tokens;
  ByteTrie::Node in_phrases;
  size_t parent;
  uint32_t covered = 0;  // entries that a longer token starts
};

}  // namespace

Allowed allowed_tokens(const Tokenizer& tokenizer, const ByteTrie& prefixes,
                       const ByteTrie::Node& prefix, size_t typed_size, const ByteTrie& phrases,
                       const ByteTrie::Node& node, std::span<const Scores::Top> likely) {
  // Both tries are walked together, breadth first.
  Wiped<Visit> visits{{prefix, node, 0}};
  visits.reserve(2 * kMostVisits);
  Allowed allowed;
  for (size_t at = 0; at < visits.size(); ++at) {
    if (visits.size() >= kMostVisits) {
      allowed.is_complete = false;
      break;
    }
    const Visit from = visits[at];
    // In a large set each row is on a page of its own, so none is read that no token could enter.
    const std::string_view in_tokens = prefixes.next_bytes(from.in_tokens);
    if (in_tokens.empty()) continue;
    for (const char byte : phrases.next_bytes(from.in_phrases)) {
      if (in_tokens.find(byte) == in_tokens.npos) continue;
      visits.push_back(
          {*prefixes.child(from.in_tokens, byte), *phrases.child(from.in_phrases, byte), at});
    }
  }
  // A token whose entries all start with longer ones is left out: the model's chance for "A" is
  // that of the word, and says nothing of "Alan" and "Alice".
  for (size_t at = visits.size(); at-- > 0;) {
    const Visit& visit = visits[at];
    const uint32_t entries = phrases.entries(visit.in_phrases).size();
    // The empty tokens are control tokens.
    const bool is_token = visit.in_tokens != ByteTrie::kRoot && prefixes.is_entry(visit.in_tokens);
    if (is_token && visit.covered < entries) {
      allowed.moves.push_back({prefixes.entries(visit.in_tokens).begin, visit.in_phrases});
    }
    visits[visit.parent].covered += is_token ? entries : visit.covered;
  }
  if (allowed.is_complete) return allowed;
  for (const Scores::Top& top : likely) {
    const std::string_view piece = tokenizer.pieces()[top.token];
    const auto known = std::ranges::find(allowed.moves, top.token, &Allowed::Move::token);
    if (piece.empty() || known != allowed.moves.end()) continue;
    if (const auto after = phrases.find(piece.substr(typed_size), node)) {
      allowed.moves.push_back({top.token, *after});
    }
  }
  return allowed;
}

}  // namespace ec
