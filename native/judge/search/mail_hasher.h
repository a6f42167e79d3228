#pragma once

#include <atomic>
#include <memory>

#include "judge/search/workspace.h"
#include "sources/profile/simhash.h"

namespace ec {

// Computes one mail's hashes in the token tree, a pass at a time, so that a call never waits long.
class MailHasher {
 public:
  // No draft has it.
  static constexpr Owner kOwner = UINT64_MAX;

  MailHasher(const Workspace& workspace, std::shared_ptr<const Mail> mail);

  // Returns the passage once it is whole.
  std::shared_ptr<const Passage> step(Workspace& workspace, size_t rows,
                                      const std::atomic<bool>& stop);

 private:
  Tokens context_;
  std::shared_ptr<Passage> passage_;
  size_t done_ = 0;  // tokens
};

}  // namespace ec
