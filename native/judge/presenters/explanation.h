// Why a suggestion was shown, and others were not.
#pragma once

#include <memory>

#include "judge/judge.h"

namespace ec {

// A judge that also looks for the proposals that are far from being shown.
std::shared_ptr<Judge> make_explainer(Workspace& workspace, Query query);

// `shown` first, then the best of the rest, each with its verdict under `gate`. The explainer has
// run to its end.
Suggestions explanation(Judge& explainer, const Gate& gate, const Suggestions& shown);

}  // namespace ec
