// The first step of a search: which tokens agree with the half-typed word?
#pragma once

#include <optional>
#include <vector>

#include "judge/query/prompt.h"
#include "judge/search/workspace.h"

namespace ec {

struct Healing {
  // The tokens below `node` that start with the rest of a cut.
  struct Branch {
    NodeId node;
    const Cut* cut;
    double share;  // of the fragment's probability
  };

  Wiped<Branch> branches;
  double probability = 0;             // of the fragment, after the settled text
  std::vector<MissingNodes> missing;  // if there are any, the rest is not known yet
};

// The prompt must have a cut, and outlive the result.
Healing heal(Workspace& workspace, const Tokens& context, const Prompt& prompt);

// The end of the typed text, from a token's start.
struct Span {
  NodeId start;    // the node before it
  size_t size;     // in bytes, with the fragment
  double settled;  // the probability of its tokens before the fragment, given the lead
  Text lead = {};  // a mark that makes it longer than was asked, by sharing a token with the word
};

// The shortest span of at least `size` bytes; none if it would start before the window. The prompt
// must have been healed.
std::optional<Span> weigh_span(Workspace& workspace, const Tokens& context, const Prompt& prompt,
                               size_t size);

// For a token such as ".\n\n", the one that ends with its closing mark. None if the mark is among
// the first `typed_size` bytes.
std::optional<Token> without_line_breaks(const Tokenizer& tokenizer, Token token,
                                         size_t typed_size);

// Of the token, after the node's text.
double probability_of(Head& head, Distribution& distribution, Token token);

// The nodes that the settled text still lacks.
MissingNodes find_settled(Tree& tree, const Tokens& context, const Tokens& settled);

}  // namespace ec
