// The distribution that the search walks: the model's tokens, mixed unit by unit with the memory
// and with the names in the context.
//
// Within a unit the two are followed apart, so that once the typed letters fit a learned name and
// no word of the model's, all of that name is nearly certain. At a unit's end they merge.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "judge/search/scene.h"

namespace ec {

// A path's probability given the fragment, split by where it comes from: the model, or a word that
// the profile or the context offers.
struct SourceMasses {
  struct Recalled {
    Tokens rest;
    double mass;
    Source source;
  };
  double model = 0;
  Wiped<Recalled> recalled;
  double plain = 0;  // what the path would have with no memory
  double ended = 0;  // of the tokens in which line breaks follow the path's last mark

  // Of the path, and of its word ending there, where the model gives that this chance.
  double ending(double word_ends) const;
};

// The probability that reaches a node, to be shared among the tokens after it.
struct Inflow {
  NodeId node;
  ByteTrie::Node prefix = ByteTrie::kRoot;  // that the tokens start with
  size_t typed_size = 0;                    // of the prefix
  SourceMasses masses;
  // The model's mass for the tokens that start a new word. It differs from `masses.model` because
  // the sources merge, and are split anew, wherever a word ends.
  double after_word = 0;
  Tokens respelled = {};  // their mass has gone to the writer's spelling of the same words
};

class Blend {
 public:
  struct Opening {
    Wiped<Inflow> flows;
    double fragment = 0;                // its probability
    std::vector<MissingNodes> missing;  // if there are any, the rest is not known yet
  };
  struct Step {
    Token token;
    double probability;
    double lead;  // over the likeliest other token, in nats
    SourceMasses masses;
  };
  struct AtNode {
    Inflow flow;
    double word_ends = 1;  // the model's chance that a word ends at the node
    double line_ends = 0;  // and that a line does
    double ended = 0;      // the probability of the path, and of its last word ending there
  };

  // The scene must outlive it.
  explicit Blend(Scene& scene)
      : scene_(scene),
        workspace_(scene.workspace),
        query_(scene.query),
        prompt_(scene.prompt),
        known_(scene.admission.known_words()) {}

  Opening open();
  // Those with at least this probability, likeliest first.
  Wiped<Step> steps(const Inflow& flow, double least);
  // What the names and the memory expect of the unit after `before`, which the node has read.
  Offers offers_at(NodeId node, std::string_view before, std::string_view begun);
  // At the node of a path that has `text` beyond the cursor.
  AtNode arrive(NodeId node, const SourceMasses& masses, std::string_view text);

 private:
  // Where the typed text's last word is known to have ended.
  Opening open_after_word();
  // `whole` is all that the node has read of the draft.
  AtNode mix(NodeId node, const SourceMasses& masses, std::string_view whole);
  // Adds the memory's offers to those of the names.
  void add_memory(Offers& offers, NodeId node, std::string_view before, std::string_view begun);
  // What goes on from the flow's node in place of its likely words of the other variety. The node
  // has read `before`.
  Wiped<Offers::Offer> respell(Inflow& flow, std::string_view before);
  void respell_first_word(Opening& opening);
  // The typed text, in the case in which the model reads it.
  const Text& typed() const;
  void recall_first_word(Opening& opening);
  void add_recalled(Opening& opening, NodeId start, size_t typed_size, const Offers::Offer& offer);

  Scene& scene_;
  Workspace& workspace_;
  const Query& query_;
  const Prompt& prompt_;
  const KnownWords& known_;
};

}  // namespace ec
