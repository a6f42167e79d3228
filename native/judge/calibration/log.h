// What the judge makes of every key of some mail, kept without its text. A calibration fits the
// ranker to it, and replays it through the gate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "judge/judge.h"
#include "judge/query/briefing.h"

namespace ec {

// One word in its place, as a writer types it on a keyboard with a bar.
struct TypedWord {
  size_t begin;       // in bytes of the mail
  std::string typed;  // the word, or a slip for it
};

struct ProposalLog {
  static constexpr uint32_t kNowhere = UINT32_MAX;

  // One admitted proposal.
  struct Row {
    Option option;
    uint32_t kind;
    uint32_t mail;
    uint32_t key = kNowhere;   // of a first word, among the characters of all the mail
    bool is_moot = false;      // it follows a wrong word, so its own chance is not put to the test
    uint32_t next = kNowhere;  // the place of the piece after it
    // Of all of it, and of its right start. A piece is what a writer takes with one key.
    uint32_t characters = 0, pieces = 0, right_characters = 0, right_pieces = 0;
    bool is_right() const { return right_pieces == pieces; }
  };

  // Asks for a phrase before each character of `body`, which is normalised, and for the piece after
  // each right one. `query` has the mail's context and sources.
  void type(Workspace& workspace, const Query& query, Briefing* briefing, std::string_view body);
  // Of the mail that was typed last: a bar at each letter until it has the word.
  void try_words(Workspace& workspace, const Query& query, Briefing* briefing,
                 std::string_view body, std::span<const TypedWord> trials);

  std::vector<Row> rows;
  std::vector<float> features;  // kRankerFeatures for each row
  std::vector<std::string> kinds;
  std::vector<Range> places;         // the rows of each
  std::vector<uint32_t> key_places;  // by key
  std::vector<uint32_t> mail_ends;   // in keys
};

}  // namespace ec
