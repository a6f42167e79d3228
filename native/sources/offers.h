#pragma once

#include "base/wiped.h"
#include "sources/source.h"

namespace ec {

// The chance of a unit is `keep` times the model's, plus the memory's mass for it.
struct Offers {
  struct Offer {
    Text unit;
    double mass;
    Text form = {};  // the unit as the writer spells it, where the typed letters lack its capitals
    Source source = Source::kProfile;
  };
  double keep = 1;
  double mass = 0;    // of all units that start with what is typed
  Wiped<Offer> best;  // the likely ones of those, largest first

  // Gives another source a part of what the model has kept.
  void add(const Offers& other) {
    for (const Offer& one : other.best)
      best.push_back({one.unit, keep * one.mass, one.form, one.source});
    mass += keep * other.mass;
    keep *= other.keep;
  }
};

}  // namespace ec
