// What a source thinks the writer may type next. It decides nothing: the judge admits and ranks it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/wiped.h"
#include "sources/source.h"

namespace ec {

// What the model thinks of a proposal, given the typed fragment.
struct Odds {
  // These are 0 unless the model has read all of it.
  double probability = 0;  // of its tokens, and of the last word ending there
  double word_ends = 0;    // that last factor alone
  double line_ends = 0;    // that a line break follows
  double margin = 0;       // the least lead, in nats, of any of its tokens over a rival
  double plain = 0;        // what `probability` would be with no profile and no names

  double fragment = 1;  // the probability of the fragment itself
  double start = 0;     // of its first token, where the model has read no more
};

struct Proposal {
  Text text;
  Source source = Source::kModel;
  // The ranker learns how far to trust each kind. Until it has, `chance` is the confidence.
  std::string_view kind;
  // The source's own estimate, before the last `begun` bytes were typed. The judge weighs that
  // against the model's chance for those bytes.
  double chance = 0;
  size_t begun = 0;
  Text replaced = {};  // the end of the typed text that it takes the place of
  // What a rejection of it is remembered by; 0 for its first word in its place.
  uint64_t id = 0;

  // It has the spelling of the mail, the profile or the lexicon, and not the model's.
  bool is_attested = true;
  bool is_recalled = false;  // the profile has had a part in it
  // People expect it in a phrase, though they seldom write it to the letter.
  bool is_customary = false;
  bool is_formula = false;  // of the writer's own, or of the host's
  // Of this mail or of a habit, so a phrase offers it below the threshold.
  bool is_copy = false;
  // The writer has typed its shortcut. So it is never too short, and no earlier rejection counts.
  bool is_asked_for = false;
  // It keeps its source and kind where the model's search finds the same text, and is surer.
  bool keeps_kind = false;
  bool ends_phrase = false;
  // It is worth a pass for the model to read it, since its search cannot spell it.
  bool needs_reading = false;

  // The judge fills these in.
  bool is_searched = false;  // the model has found it by itself, or with the lexicon
  Odds odds = {};
  double offered = 0;  // its chance by a source other than the model's search
  double rival = 0;    // the same of the likeliest that goes another way
};
using Proposals = Wiped<Proposal>;

}  // namespace ec
