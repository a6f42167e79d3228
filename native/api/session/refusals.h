// The word ids that a writer has turned down, which a composer hands on to its next fields. This
// list is never written to disk. It has no lock.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/wiped.h"

namespace ec {

class Refusals {
 public:
  // A word that was wrong in one mail may be right in a later one. With a `holder`, it is handed
  // on only once that draft has ended.
  void add_dismissed(uint64_t word_id, uint64_t holder) {
    add(dismissed_, {word_id, fields_, holder});
  }
  // A word that the writer has insisted on stays theirs.
  void add_undone(uint64_t word_id) { add(undone_, {word_id, fields_, 0}); }

  void end_draft(uint64_t holder) {
    for (Entry& entry : dismissed_) {
      if (entry.holder == holder) entry = {entry.word_id, fields_, 0};
    }
  }

  void count_field() {
    ++fields_;
    std::erase_if(dismissed_, [&](const Entry& one) {
      return one.holder == 0 && fields_ - one.field >= kFields;
    });
  }

  Wiped<uint64_t> word_ids() const {
    Wiped<uint64_t> all;
    for (const auto* entries : {&dismissed_, &undone_}) {
      for (const Entry& entry : *entries) {
        if (entry.holder == 0) all.push_back(entry.word_id);
      }
    }
    return all;
  }

 private:
  static constexpr size_t kMostOfAKind = 128;
  static constexpr uint64_t kFields = 4;  // that inherit a dismissed word

  struct Entry {
    uint64_t word_id;
    uint64_t field;
    uint64_t holder;
  };

  static void add(Wiped<Entry>& entries, Entry entry) {
    std::erase_if(entries, [&](const Entry& other) {
      return other.word_id == entry.word_id && other.holder == entry.holder;
    });
    if (entries.size() == kMostOfAKind) entries.erase(entries.begin());
    entries.push_back(entry);
  }

  Wiped<Entry> dismissed_;
  Wiped<Entry> undone_;
  uint64_t fields_ = 0;
};

}  // namespace ec
