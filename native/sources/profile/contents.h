// All that a profile holds but its feedback, and the fields of each kind of record. The log and the
// export are both written from this description.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "sources/profile/entry.h"
#include "sources/profile/mail.h"
#include "sources/profile/old_checks.h"
#include "sources/profile/picks.h"

namespace ec {

// It keeps out what has this id, and an entry with this key that is no newer.
struct Removal {
  uint64_t id = 0;
  Date date = 0;
  auto operator<=>(const Removal&) const = default;
};

// Of a mail that was changed or removed. It knows that mail when it comes again, and no other. Its
// hashes are all made with the mail's origin, which is not kept.
struct Trace {
  uint64_t check = 0;
  Addressees addressees = {};
  auto operator<=>(const Trace&) const = default;
};

struct Contents {
  Mails mails = {};
  Picks picks = {};
  OwnEntries entries = {};
  UndoneWords undone = {};
  Wiped<Removal> removals = {};
  Wiped<Trace> traces = {};
  Wiped<OldChecks> old_checks = {};  // one at most
};

// Of what a call has added, changed or removed.
struct Counts {
  size_t mails = 0;
  size_t picks = 0;
  size_t entries = 0;
  size_t corrections = 0;  // undone ones
};

inline Counts counts_of(const Contents& all) {
  return {all.mails.size(), all.picks.size(), all.entries.size(), all.undone.size()};
}

// Calls `visit` with each kind's number in the log, its name in an export, and its list in each.
template <class Visit, class... All>
void for_each_kind(const Visit& visit, All&... all) {
  visit(1, "entry", all.entries...);
  visit(2, "mail", all.mails...);
  visit(3, "pick", all.picks...);
  visit(4, "undone correction", all.undone...);
  visit(5, "removal", all.removals...);
  visit(6, "forgotten mail", all.traces...);
  visit(7, "forgotten in format 1", all.old_checks...);
}

// Calls `field` with the name and the value of each.
template <class Record, class Field>
void for_each_field(Record& record, const Field& field) {
  using Kind = std::remove_const_t<Record>;
  if constexpr (std::same_as<Kind, OwnEntry>) {
    field("text", record.text);
    field("shortcut", record.shortcut);
  } else if constexpr (std::same_as<Kind, Mail>) {
    field("to", record.to);
    field("subject", record.subject);
    field("text", record.body);
    field("origin", record.origin);
    field("old", record.is_old);
  } else if constexpr (std::same_as<Kind, Pick>) {
    field("lead", record.lead);
    field("word", record.word);
  } else if constexpr (std::same_as<Kind, UndoneWord>) {
    field("word", record.word);
  } else if constexpr (std::same_as<Kind, Trace>) {
    field("check", record.check);
  } else if constexpr (std::same_as<Kind, OldChecks>) {
    field("words", record.words);
    field("bodies", record.bodies);
    field("unchecked", record.is_unchecked);
  }
  if constexpr (requires { record.addressees; }) field("addressees", record.addressees);
  if constexpr (requires { record.id; }) {
    field("date", record.date);
    field("id", record.id);
  }
}

// Mails are shared with the indexes, and other records are not. These hide the difference.
template <class Record>
const Record& record_in(const Record& item) {
  return item;  // NOLINT(bugprone-return-const-ref-from-parameter): it is an item of a list
}
inline const Mail& record_in(const std::shared_ptr<const Mail>& item) { return *item; }

template <class List>
using RecordOf = std::remove_cvref_t<decltype(record_in(std::declval<List&>().front()))>;

template <class Record>
void push_record(Wiped<Record>& list, Record record) {
  list.push_back(std::move(record));
}
inline void push_record(Mails& list, Mail record) {
  list.push_back(make_wiped<Mail>(std::move(record)));
}

}  // namespace ec
