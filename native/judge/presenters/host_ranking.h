// Puts a host's own options in order. Nothing is admitted or gated: they are the host's to show.
#pragma once

#include <cstddef>

#include "judge/judge.h"
#include "judge/search/option_paths.h"

namespace ec {

class HostRanking {
 public:
  // The scene must outlive it, and its query has the options. Refuses one that is empty.
  explicit HostRanking(Scene& scene);

  // It is run again and again, as a judge is. Each run reads as many options as the tree has room
  // for, so it may lack no node and still not be done.
  Outcome run();
  bool is_done() const { return open_.empty(); }

 private:
  // Options that normalise alike share one.
  struct Reading {
    Text text;
    double log_chance;
    Wiped<size_t> places;  // among the options; of equal strings, only the first
  };
  struct OpenPath {
    size_t reading;
    OptionPath path;
  };

  double log_chance_of(NodeId trunk, const OptionPath& path);
  double exclusive_log_chance(size_t reading) const;
  Suggestions best_first() const;

  Scene& scene_;
  const OptionPaths paths_;
  Wiped<Reading> readings_;  // by their text
  Wiped<OpenPath> open_;     // the last is read first
};

}  // namespace ec
