#pragma once

#include <cstdint>

#include "sources/profile/entry_index.h"
#include "sources/profile/habits.h"
#include "sources/profile/ngrams.h"
#include "sources/profile/picks.h"
#include "sources/profile/simhash.h"
#include "sources/profile/variety.h"

namespace ec {

// A profile at one moment. It never changes, so a draft's answers depend on no later learning.
struct Memory {
  uint64_t serial = 0;     // no other in this process has it
  uint64_t forget_id = 0;  // the log's; 0 if it holds no mail and no pick
  Ngrams ngrams;
  Passages passages;
  double caution = 0;  // by how much, in log odds, the writer's feedback raises the threshold
  Openings openings = {};
  std::shared_ptr<const Picks> picks = nullptr;
  VarietyCounts varieties = {};  // of the newest mail
  std::shared_ptr<const EntryIndex> entries = nullptr;
  double repetition = 0;
};

uint64_t next_memory_serial();

// How much the writer repeats themself: the share of runs in the newest mail that everybody may
// have.
double repetition_of(const Ngrams& ngrams);

// What a draft to these people may have of it.
Memory memory_for(const Memory& memory, const Addressees& addressees);

}  // namespace ec
