// The beam search, over the token tree.
//
// It runs no pass: at the first nodes that are missing it stops and names them, and is run again
// once they exist. No decision looks at what else is cached, so a warm answer equals a cold one.
#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <utility>
#include <vector>

#include "engine/cache/tree.h"
#include "judge/query/limits.h"

namespace ec {

// A row of tokens, known by its last one. `state` is where it has led the constraint.
template <class Progress>
struct Hypothesis {
  NodeId parent;
  Token token;
  double probability;
  Progress state;
};

// Says what may be written next, and how likely it is. It keeps the texts that it accepts.
template <class Rules, class Path = Hypothesis<typename Rules::Progress>>
concept Constraint = requires(Rules rules, Path path, Wiped<Path> paths) {
  // Takes out the paths that are too unlikely, or whose outcome is known already.
  rules.settle(paths);
  // Whether the same texts can follow both, so that they count as one.
  { rules.are_equivalent(path, path) } -> std::same_as<bool>;
  // Whether the model must read the path's last token.
  { rules.needs_node(path) } -> std::same_as<bool>;
  // Accepts the path if a text may end with it, and adds the paths that are one token longer.
  rules.step(path, std::optional<NodeId>(), paths);
};

// The beam is this much wider than the number of results that are asked for.
constexpr size_t kSpareBeams = 2;

template <Constraint Rules, class Path>
Wiped<Path> likeliest_paths(Rules& rules, Wiped<Path> paths, size_t width) {
  rules.settle(paths);
  std::ranges::sort(paths, std::greater(),
                    [](const Path& path) { return std::pair(path.probability, path.token); });
  Wiped<Path> beam;
  for (Path& path : paths) {
    const auto same = std::ranges::find_if(
        beam, [&](const Path& other) { return rules.are_equivalent(path, other); });
    if (same != beam.end()) {
      same->probability += path.probability;
    } else if (beam.size() < width) {
      beam.push_back(std::move(path));
    }
  }
  return beam;
}

// Follows `paths` until none is left, or for kMostSteps tokens, and leaves those that are still
// open. Returns the nodes that it lacks; if there are any, it has not finished.
template <Constraint Rules, class Path>
std::vector<MissingNodes> beam_search(Tree& tree, Rules& rules, Wiped<Path>& paths,
                                      size_t results) {
  std::vector<MissingNodes> missing;
  for (size_t step = 0; !paths.empty() && missing.empty(); ++step) {
    paths = likeliest_paths(rules, std::move(paths), results + kSpareBeams);
    if (step == kMostSteps) break;
    for (Path& path : std::exchange(paths, {})) {
      const bool needs_node = rules.needs_node(path);
      const auto node = needs_node ? tree.child(path.parent, path.token) : std::nullopt;
      if (needs_node && !node) {
        missing.push_back({path.parent, {path.token}, 0, path.probability});
      } else {
        rules.step(std::move(path), node, paths);
      }
    }
  }
  return missing;
}

}  // namespace ec
