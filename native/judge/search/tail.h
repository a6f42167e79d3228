// The rest of a phrase, after its first word.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "judge/search/search.h"

namespace ec {

// It adds one piece at a time: what the writer's habit has there, else the name under a closing,
// else the search's likeliest word or mark that is plausible.
class Tail {
 public:
  // `first` found `start`, and must outlive the tail.
  Tail(Workspace& workspace, Search& first, const Suggestion& start);

  // Goes on as far as the tree allows, and names the nodes that it lacks; none once it has ended.
  std::vector<MissingNodes> grow();
  // The phrase so far. A later call never gives less, unless it finds private data.
  std::optional<Suggestion> phrase() const;

 private:
  struct Piece {
    Text text;
    double chance;    // once all before it is right
    bool is_formula;  // it goes on with a stock phrase or a habit
    bool ends_formula;
  };

  bool has_ended() const;
  bool start_search(const Text& typed);
  std::optional<Piece> plausible(const Suggestion& next) const;
  bool add(const Piece& piece);

  Workspace& workspace_;
  const PhraseLimits& limits_;
  Search& first_;
  const Query& query_;
  Text text_;
  Wiped<Milestone> milestones_;
  size_t shown_size_;  // of `text_`: the rest is the start of a formula that may not be finished
  bool is_stopped_ = false;
  std::shared_ptr<Search> next_;
};

// What a phrase may start with where the search finds no word: a habit, or the writer's name under
// a closing.
std::optional<Suggestion> customary_start(Search& first);

}  // namespace ec
