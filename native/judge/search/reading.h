// Lets the model read text as it is usually written, whatever case the writer has typed it in.
//
// The model has seen little text in capitals, and knows "Monday" far better than "monday".
#pragma once

#include "judge/query/prompt.h"
#include "judge/query/query.h"
#include "judge/search/workspace.h"

namespace ec {

Prompt read_typed(const Workspace& workspace, const Query& query);

// For a prompt whose tokens were made elsewhere, and end with a whole word.
Prompt with_capitals(const Lexicon& lexicon, const Query& query, Prompt prompt);

// What the model adds beyond the cursor, in the writer's case. It may end inside a character.
Text as_written(const Prompt& prompt, Text text);

}  // namespace ec
