#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "judge/policy/block_list.h"
#include "language/pii/secrets.h"

namespace ec {

// Judges what may be inserted between `typed` and `after`, which are normalised. All arguments
// must outlive it.
class Guard {
 public:
  Guard(const BlockList& blocked, const Secrets& context, const People& people,
        std::string_view typed, std::string_view after)
      : blocked_(blocked), context_(context), people_(people), typed_(typed), after_(after) {}

  bool is_in_span();

  // How many bytes of the suggestion stand before the first detected span that it touches.
  size_t size_before_spans(std::string_view suggestion);

  // Whether it has a piece of a span seen elsewhere.
  bool retraces_span(std::string_view suggestion);

  Ruling judge_words(std::string_view suggestion) const {
    return blocked_.judge({typed_, suggestion, after_}, people_);
  }

 private:
  // Most keys end with nothing to judge, so these are worked out when first needed.
  struct Surroundings {
    Secrets secrets;
    Text folded_typed;
  };
  const std::vector<PiiSpan>& spans();
  const Surroundings& surroundings();

  const BlockList& blocked_;
  const Secrets& context_;
  const People& people_;
  std::string_view typed_;
  std::string_view after_;
  std::optional<std::vector<PiiSpan>> spans_;
  std::optional<Surroundings> surroundings_;
};

}  // namespace ec
