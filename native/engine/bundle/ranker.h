// The fitted model that gives every confidence, as a bundle holds it.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace ec {

constexpr size_t kFeatureVersion = 3;
constexpr size_t kRankerFeatures = 72;
// Version 1 had the first of them, and a regression on the next ten for writers with a profile.
constexpr size_t kFirstFeatures = 24;

// A sum of weighted features and one hidden layer, in log odds.
struct Ranker {
  struct Neuron {
    std::vector<double> weights;
    double gain;
  };
  std::vector<double> direct;
  std::vector<Neuron> neurons;
  // The kinds of proposal that the network was fitted on, each with what it adds to the sum and
  // then to each neuron.
  std::map<std::string, std::vector<double>, std::less<>> kinds;
  // Rarer kinds, each with an offset and a slope for its source's log odds. A kind that is in
  // neither keeps its source's chance.
  std::map<std::string, std::vector<double>, std::less<>> lines;
};

}  // namespace ec
