#include <algorithm>
#include <iterator>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/text/words.h"
#include "language/pii/withheld.h"
#include "sources/profile/anonymous.h"
#include "sources/profile/edits.h"
#include "sources/profile/recogniser.h"

namespace ec {
namespace {

// For each word of `one`, whether it is in the longest run of words that both have in that order.
std::vector<bool> shared_words(std::string_view one, std::string_view other) {
  const Wiped<Word> rows = find_words(one), columns = find_words(other);
  const size_t width = columns.size();
  const auto are_equal = [&](size_t row, size_t column) {
    return rows[row].in(one) == columns[column].in(other);
  };
  std::vector<bool> skips_row(rows.size() * width);
  std::vector<size_t> below(width + 1), lengths(width + 1);
  for (size_t row = rows.size(); row-- > 0; below.swap(lengths)) {
    for (size_t column = width; column-- > 0;) {
      skips_row[row * width + column] = below[column] >= lengths[column + 1];
      lengths[column] = are_equal(row, column) ? below[column + 1] + 1
                                               : std::max(below[column], lengths[column + 1]);
    }
  }
  std::vector<bool> shared(rows.size());
  for (size_t row = 0, column = 0; row < rows.size() && column < width;) {
    if (are_equal(row, column)) {
      shared[row++] = true;
      ++column;
    } else {
      ++(skips_row[row * width + column] ? row : column);
    }
  }
  return shared;
}

// `one`, without the words that `other` has lost.
Text common_rest(const Text& one, const Text& other) {
  if (one == other) return one;
  const Wiped<Word> words = find_words(one);
  const std::vector<bool> shared = shared_words(one, other);
  std::vector<Withheld> lost;
  for (size_t at = 0; at < words.size(); ++at) {
    if (shared[at]) continue;
    if (at == 0 || shared[at - 1]) lost.push_back({words[at].begin, 0, Withheld::kDoubtful});
    lost.back().end = words[at].end;
  }
  return blanked(one, lost);
}

// Two copies of one mail.
Mail reconciled(const Mail& own, const Mail& other) {
  const bool prefers_other =
      own.origin != 0 && (other.origin == 0 || (own.is_old && !other.is_old));
  Mail mail = prefers_other ? other : own;
  mail.id = own.id;
  mail.date = own.date;
  mail.addressees = in_common(own.addressees, other.addressees);
  const Mail& second = prefers_other ? own : other;
  if (second.origin == 0) {
    mail.to = common_rest(mail.to, second.to);
    mail.subject = common_rest(mail.subject, second.subject);
    mail.body = common_rest(mail.body, second.body);
  }
  return mail;
}

// A mail that stays the same object need not be indexed again.
std::shared_ptr<const Mail> changed_to(const std::shared_ptr<const Mail>& stored, Mail mail) {
  return mail == *stored ? stored : make_wiped<Mail>(std::move(mail));
}

// Those of either list keep their order.
template <class List>
List merged_by_date(const List& own, const List& more) {
  List all;
  auto next = more.begin();
  for (const auto& item : own) {
    for (; next != more.end() && record_in(*next).date < record_in(item).date; ++next) {
      all.push_back(*next);
    }
    all.push_back(item);
  }
  all.insert(all.end(), next, more.end());
  return all;
}

// How many records are in only one of the two lists, or differ.
template <class List>
size_t count_changes(const List& before, const List& after) {
  std::unordered_map<uint64_t, const RecordOf<List>*> earlier;
  for (const auto& item : before) earlier.emplace(record_in(item).id, &record_in(item));
  size_t count = 0;
  for (const auto& item : after) {
    const auto found = earlier.extract(record_in(item).id);
    count += !found || !(*found.mapped() == record_in(item)) ? 1 : 0;
  }
  return count + earlier.size();
}

class Merger {
 public:
  Merger(const Contents& own, const Contents& other)
      : own_(own),
        other_(other),
        here_(own),
        there_(other),
        forgotten_here_(anonymous_in(own)),
        forgotten_there_(anonymous_in(other)) {
    forgotten_there_.remove_all_of(forgotten_here_);
  }

  Mails mails() {
    Mails own = own_.mails, more;
    std::vector<bool> is_in_both(own.size());
    std::unordered_set<uint64_t> seen;
    for (const auto& mail : other_.mails) {
      if (!seen.insert(mail->id).second) continue;
      if (const auto place = here_.find(*mail)) {
        is_in_both[*place] = true;
        own[*place] = changed_to(own[*place], reconciled(*own[*place], *mail));
      } else if (!here_.has_forgotten(*mail)) {
        push_record(more, marked(*mail, forgotten_here_));
      }
    }
    Mails kept;
    for (size_t place = 0; place < own.size(); ++place) {
      if (is_in_both[place]) {
        if (!find_words(own[place]->body).empty()) kept.push_back(own[place]);
      } else if (!there_.has_forgotten(*own[place])) {
        kept.push_back(changed_to(own[place], marked(*own[place], forgotten_there_)));
      }
    }
    return merged_by_date(kept, more);
  }

  template <class Record>
  Wiped<Record> lessons(Wiped<Record> Contents::* list) const {
    Wiped<Record> own = own_.*list, more;
    std::erase_if(own, [&](const Record& one) { return there_.has_removed(one.id); });
    for (Record& one : own) one = marked(one, forgotten_there_);
    std::unordered_set<uint64_t> seen;
    for (const Record& one : other_.*list) {
      if (here_.has_removed(one.id) || !seen.insert(one.id).second) continue;
      if (const auto same = std::ranges::find(own, one.id, &Record::id); same == own.end()) {
        more.push_back(marked(one, forgotten_here_));
      } else if constexpr (requires { one.addressees; }) {
        same->addressees = in_common(same->addressees, one.addressees);
      }
    }
    return merged_by_date(own, more);
  }

  OwnEntries entries() const {
    OwnEntries all = own_.entries;
    all.insert(all.end(), other_.entries.begin(), other_.entries.end());
    std::erase_if(
        all, [&](const auto& one) { return here_.has_removed(one) || there_.has_removed(one); });
    settle_entries(all);
    return all;
  }

 private:
  template <class Record>
  static Record marked(Record record, const Circle& forgotten) {
    if constexpr (requires { record.addressees; }) {
      record.addressees = forgotten.with_marks(record.addressees);
    }
    return record;
  }

  const Contents& own_;
  const Contents& other_;
  Recogniser here_;
  const Recogniser there_;
  const Circle forgotten_here_;
  Circle forgotten_there_;  // and not here
};

template <class Record>
void add_missing(Wiped<Record>& own, const Wiped<Record>& more) {
  std::set<Record> known(own.begin(), own.end());
  std::ranges::copy_if(more, std::back_inserter(own),
                       [&](const Record& one) { return known.insert(one).second; });
}

}  // namespace

Counts merge_into(Contents& contents, const Contents& other, uint64_t room) {
  const Contents own = contents;
  Merger merger(own, other);
  contents.mails = merger.mails();
  contents.picks = merger.lessons(&Contents::picks);
  contents.undone = merger.lessons(&Contents::undone);
  contents.entries = merger.entries();
  keep_newest(contents.mails, room);
  keep_last(contents.picks, kMostPicks);
  keep_last(contents.undone, kMostUndoneWords);
  add_missing(contents.removals, other.removals);
  add_missing(contents.traces, other.traces);
  for (const OldChecks& checks : other.old_checks) {
    contents.old_checks.resize(1);
    contents.old_checks.front().add(checks);
  }
  return {count_changes(own.mails, contents.mails), count_changes(own.picks, contents.picks),
          count_changes(own.entries, contents.entries), count_changes(own.undone, contents.undone)};
}

}  // namespace ec
