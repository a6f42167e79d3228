// What the ranker knows of a proposal.
#pragma once

#include <array>

#include "engine/bundle/ranker.h"
#include "sources/phrases/stock.h"
#include "sources/place.h"
#include "sources/proposal.h"

namespace ec {

// docs/internals/ranker.md lists them. Bundles hold weights by position, so new ones go last, and
// raise kFeatureVersion.
using Features = std::array<double, kRankerFeatures>;

Features features_of(const Place& place, const Proposal& proposal, const StockFit& stock);

// The chance that the proposal is what the writer types next.
double confidence_of(const Ranker& ranker, const Proposal& proposal, const Features& features);

}  // namespace ec
