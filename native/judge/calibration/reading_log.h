// The readings of typed words, kept without their text. A calibration fits their weights to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "judge/query/query.h"
#include "judge/search/workspace.h"

namespace ec {

// One word of a mail, or two, as somebody types them.
struct KeyedWord {
  size_t begin, end;  // in bytes of the mail
  std::string typed;
  std::vector<Point> touches;  // one for each character, or none
  size_t words, mended;        // as in Presses
  bool is_hidden;              // it is judged as if the lexicon lacked it
  bool is_name;                // so it is right, whether or not the lexicon has it
};

struct ReadingLog {
  struct Row {
    uint32_t trial;  // counted over all mails
    bool is_right;
  };

  // Only a word that has a rival gets rows, and only if the lexicon or a capital vouches for what
  // the mail has. `body` is normalised, and `query` has its context.
  void add_mail(Workspace& workspace, Query query, std::string_view body,
                std::span<const KeyedWord> words);

  std::vector<Row> rows;
  std::vector<float> features;  // kReadingFeatures for each row
  uint32_t trials = 0;
};

}  // namespace ec
