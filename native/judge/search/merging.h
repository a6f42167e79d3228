// Makes one list of what several sources have proposed.
#pragma once

#include <functional>

#include "sources/proposal.h"

namespace ec {

// Equal proposals become one, with what both sources know of it.
void merge(Proposals& proposals, Proposal proposal);

// Where a source offers one way on, the model's chance for each other way shrinks by as much.
void give_way_to_offers(Proposals& proposals, const std::function<bool(const Proposal&)>& counts);

}  // namespace ec
