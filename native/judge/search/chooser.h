#pragma once

#include "judge/search/word_pool.h"

namespace ec {

// Turns each mass into its share of them all and of `other`.
void share_out(Wiped<WordPool::Word>& words, double other);

// The first `count` that the policy allows. They are ranked, and their masses are shares.
Suggestions choose_words(Workspace& workspace, Search& search, const Wiped<WordPool::Word>& words,
                         size_t count);

}  // namespace ec
