#include "sources/profile/store.h"

#include <algorithm>
#include <string>
#include <system_error>
#include <unordered_map>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "sources/profile/anonymous.h"
#include "sources/profile/edits.h"
#include "sources/profile/migration.h"
#include "sources/profile/records.h"
#include "sources/profile/scrub.h"

namespace ec {
namespace {

constexpr int kReadingTries = 5;
constexpr size_t kMostSuperseded = 4000;

template <class Step>
auto with_profile_errors(const Storage& storage, const Journal& journal, const Step& step) {
  const auto damage = [&](const JournalFault& fault, const char* remedy) {
    return Error(ErrorKind::kProfile, journal.file() + " in the profile " + storage.name() + " " +
                                          fault.what() + ". " + remedy);
  };
  try {
    return step();
  } catch (const NewerJournal& fault) {
    throw damage(fault, "Upgrade to open it.");
  } catch (const JournalFault& fault) {
    throw damage(fault, "Restore it from a backup, or delete it to start again.");
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::kProfile, "Cannot use the profile " + storage.name() + " (" +
                                         error.code().message() +
                                         "). It must be a writable folder, with free space.");
  }
}

uint64_t room_for_all(const Mails& mails) {
  uint64_t room = 0;
  for (const auto& mail : mails) room += room_for(*mail);
  return room;
}

// A later record of a mail takes the place of the earlier. Returns how many did.
size_t put_mails(Mails& mails, const Mails& records) {
  if (records.empty()) return 0;
  std::unordered_map<uint64_t, size_t> places;  // of these records' mails
  for (const auto& mail : records) places.emplace(mail->id, SIZE_MAX);
  for (size_t at = 0; at < mails.size(); ++at) {
    if (const auto found = places.find(mails[at]->id); found != places.end()) found->second = at;
  }
  size_t replaced = 0;
  for (const auto& mail : records) {
    if (size_t& place = places[mail->id]; place == SIZE_MAX) {
      place = mails.size();
      mails.push_back(mail);
    } else {
      mails[place] = mail;
      ++replaced;
    }
  }
  return replaced;
}

// Returns how many records no longer count.
size_t add_contents(Contents& contents, const Contents& more) {
  const auto add = []<class List>(uint8_t, const char*, List& list, const List& records) {
    if constexpr (!std::same_as<List, Mails>)
      list.insert(list.end(), records.begin(), records.end());
  };
  for_each_kind(add, contents, more);
  return put_mails(contents.mails, more.mails) + keep_last(contents.picks, kMostPicks) +
         keep_last(contents.undone, kMostUndoneWords);
}

bool starts_with_texts(const Mails& mails, const Mails& first) {
  const auto are_same = [](const auto& one, const auto& other) {
    return has_same_text(*one, *other);
  };
  return std::ranges::mismatch(mails, first, are_same).in2 == first.end();
}

// A log that could not be opened again must not be written.
void check_log_size(uint64_t size, const Wiped<Text>& records) {
  for (const Text& record : records) size += Journal::size_of(record);
  if (size > Journal::kLargest) {
    throw Error(ErrorKind::kProfile, "The profile cannot hold more. Erase it, or use another.");
  }
}

template <class List>
void stamp(List& records, const List& earlier) {
  Date last = earlier.empty() ? 0 : earlier.back().date;
  for (auto& record : records) {
    record.id = random_id();
    record.date = last = date_after(last);
  }
}

}  // namespace

Store::Store(std::shared_ptr<Storage> storage, uint64_t largest)
    : storage_(std::move(storage)),
      largest_(largest),
      log_(storage_, "memory.log"),
      hashes_(storage_, "memory.keys"),
      old_checks_(storage_, "memory.forgotten") {
  with_profile_errors(*storage_, log_, [&] { storage_->create(); });
}

Fullness Store::fullness() const { return {counts_of(contents_), room_for_all(mails()), largest_}; }

Store::Turn Store::try_turn() const { return storage_->try_turn(); }

Store::Turn Store::wait_for_turn(const Interruption& interruption) const {
  for (Turn turn;; storage_->pause()) {
    with_profile_errors(*storage_, log_, [&] {
      storage_->create();  // deleting the folder is a way to forget all
      turn = try_turn();
    });
    if (turn) return turn;
    if (interruption) interruption();
  }
}

std::optional<JournalHeader> Store::peek() const {
  try {
    return log_.header().value_or(JournalHeader{});
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

bool Store::is_outdated() const {
  return header_.size != 0 &&
         (header_.version < JournalHeader::kVersion || header_.bundle < kScrubEdition);
}

std::optional<OldChecks> Store::read_old_checks(const JournalHeader& log) const {
  return with_profile_errors(*storage_, old_checks_, [&]() -> std::optional<OldChecks> {
    if (const auto header = old_checks_.header()) {
      return old_checks_from(old_checks_.records(0, *header));
    }
    if (log.bundle != 0) return std::nullopt;
    return OldChecks{.words = {}, .bodies = {}, .is_unchecked = true};
  });
}

Contents Store::read_whole(const JournalHeader& header) const {
  if (header.size == 0) return {};
  const Wiped<Text> records = log_.records(0, header);
  if (header.version == 1) return from_format_1(records, read_old_checks(header));
  if (header.bundle >= kScrubEdition) return from_records(records);
  Contents contents;
  add_contents(contents, from_records(records));
  scrub_again(contents);
  return contents;
}

void Store::catch_up() {
  const JournalHeader header = log_.header().value_or(JournalHeader{});
  const bool is_same_file = header.rewrite_id == header_.rewrite_id && header.size >= header_.size;
  if (is_same_file && header.size == header_.size) {
    header_ = header;
    return;
  }
  const bool has_grown = is_same_file && !is_outdated() && header.bundle >= kScrubEdition;
  const Contents more =
      has_grown ? from_records(log_.records(header_.size, header)) : read_whole(header);
  // Without the lock, the records may be those of a newer file.
  if (log_.header().value_or(JournalHeader{}).rewrite_id != header.rewrite_id) {
    throw JournalFault("keeps changing");
  }
  if (!has_grown) {
    contents_ = {};
    superseded_ = 0;
    ++revision_;
  }
  take_in(more);
  header_ = header;
}

void Store::take_in(const Contents& more) {
  header_ = {};  // if memory runs out here, the next call reads the log again
  const size_t if_all_are_new = mails().size() + more.mails.size();
  superseded_ += add_contents(contents_, more);
  if (mails().size() != if_all_are_new) ++revision_;
}

template <class Step>
auto Store::after_catching_up(const Step& step) {
  return with_profile_errors(*storage_, log_, [&] {
    catch_up();
    if (is_outdated()) rewrite(contents_, header_);
    return step();
  });
}

template <class Step>
bool Store::try_in_turn(const Step& step) {
  try {
    const Turn turn = try_turn();
    if (turn) after_catching_up([&] { step(turn); });
    return turn != nullptr;
  } catch (const std::runtime_error&) {
    return false;
  }
}

// A writer never leaves the log unsound, so a fault is damage only if it lasts while nobody writes.
void Store::refresh() {
  with_profile_errors(*storage_, log_, [&] {
    storage_->create();
    for (int tries = 1;;) {
      const std::optional<JournalHeader> before = peek();
      try {
        return catch_up();
      } catch (const std::runtime_error&) {
        if (peek() == before && tries++ == kReadingTries) throw;
      }
    }
  });
  if (is_outdated()) try_in_turn([](const Turn&) {});
}

JournalHeader Store::with_new_forget_id() const {
  JournalHeader header = header_;
  header.forget_id = random_id();
  return header;
}

void Store::rewrite(Contents contents, JournalHeader header) {
  const Wiped<Text> records = to_records(contents);
  check_log_size(sizeof header, records);
  // Hashes spell out their text, so they go before it does. On a full disk that also makes room.
  if (is_outdated() || !starts_with_texts(contents.mails, mails())) hashes_.remove();
  header.version = JournalHeader::kVersion;
  header.bundle = kScrubEdition;
  if (header.forget_id == 0) header.forget_id = random_id();
  header_ = log_.rewrite(header, records);
  if (std::ranges::mismatch(contents.mails, mails()).in2 != mails().end()) ++revision_;
  contents_ = std::move(contents);
  superseded_ = 0;
  old_checks_.remove();  // the log has them now
}

void Store::append(const Contents& more) {
  if (header_.size == 0 || superseded_ > kMostSuperseded) {
    Contents all = contents_;
    add_contents(all, more);
    return rewrite(std::move(all), header_);
  }
  const Wiped<Text> records = to_records(more);
  check_log_size(header_.size, records);
  JournalHeader header = header_;
  header.bundle = kScrubEdition;  // a newer version must scrub these again
  header = log_.append(header, records);
  take_in(more);
  header_ = header;
}

Learned Store::learn(const Turn&, const Mails& mails) {
  return after_catching_up([&] {
    // Or each run would bring back the oldest mail, which the last one pushed out.
    Mails newest = mails;
    const uint64_t room_after_ageing = largest_ / 8 * 7;
    const size_t left_out =
        room_for_all(mails) > largest_ ? keep_newest(newest, room_after_ageing) : 0;
    const Arrivals arrivals = arrivals_among(newest, contents_);
    Learned learned{arrivals.count, left_out};
    if (arrivals.records.empty()) return learned;
    if (arrivals.count == 0 ||
        room_for_all(contents_.mails) + room_for_all(arrivals.records) <= largest_) {
      append({.mails = arrivals.records});
      return learned;
    }
    Contents contents = contents_;
    put_mails(contents.mails, arrivals.records);
    if (room_for_all(contents.mails) > largest_) {
      learned.dropped +=
          keep_newest(contents.mails, std::max(room_after_ageing, room_for_all(newest)));
    }
    rewrite(std::move(contents), header_);
    return learned;
  });
}

bool Store::add(const Turn&, const OwnEntry& entry) {
  return after_catching_up([&] {
    Contents contents = contents_;
    if (!add_entry(contents, entry)) return false;
    const OwnEntries& entries = contents.entries;
    if (std::ranges::equal(std::span(entries).first(entries.size() - 1), contents_.entries)) {
      append({.entries = {entries.back()}});
    } else {
      rewrite(std::move(contents), header_);
    }
    return true;
  });
}

bool Store::remove(const Turn&, const std::string_view& text) {
  return after_catching_up([&] {
    Contents contents = contents_;
    if (!remove_entry(contents, text)) return false;
    rewrite(std::move(contents), with_new_forget_id());
    return true;
  });
}

Counts Store::merge(const Turn&, const Export& other) {
  return after_catching_up([&] {
    Contents contents = contents_;
    const uint64_t room = std::max({largest_, room_for_all(mails()),
                                    std::min(room_for_all(other.contents.mails), 2 * largest_)});
    const Counts counts = merge_into(contents, other.contents, room);
    // A sum would grow with each merge.
    const bool has_more_feedback = other.feedback.total() > feedback().total();
    if (!has_more_feedback && to_records(contents) == to_records(contents_)) return counts;
    const bool has_forgotten_more = contents.removals != contents_.removals ||
                                    contents.traces != contents_.traces ||
                                    contents.old_checks != contents_.old_checks;
    JournalHeader header = has_forgotten_more ? with_new_forget_id() : header_;
    if (has_more_feedback) {
      header.accepted = other.feedback.accepted;
      header.rejected = other.feedback.rejected;
    }
    rewrite(std::move(contents), header);
    return counts;
  });
}

Counts Store::forget(const Turn&, const Eraser& eraser) {
  return after_catching_up([&] {
    Contents contents = contents_;
    const Counts counts = forget_in(contents, eraser);
    // Even with no match: a crash may have left the text beyond the end of the log, and the hashes
    // may be those of mail that has aged out.
    hashes_.remove();
    rewrite(std::move(contents), with_new_forget_id());
    return counts;
  });
}

Counts Store::erase(const Turn&) {
  return with_profile_errors(*storage_, log_, [&] {
    Counts counts;
    try {
      catch_up();
      counts = counts_of(contents_);
    } catch (const std::runtime_error&) {
      counts = {};  // it is removed all the same
    }
    for (const Journal* file : {&hashes_, &log_, &old_checks_}) file->remove();
    header_ = {};
    contents_ = {};
    superseded_ = 0;
    ++revision_;
    return counts;
  });
}

void Store::record(const Turn&, std::span<const Lesson> lessons) {
  after_catching_up([&] {
    Lessons current(lessons.begin(), lessons.end());
    std::erase_if(current, [&](const Lesson& lesson) {
      return lesson.forget_id != 0 && lesson.forget_id != header_.forget_id;
    });
    Contents more = judged(current);
    UndoneWords undone;
    for (const UndoneWord& one : more.undone) {
      const auto is_same = [&](const UndoneWord& other) { return other.word == one.word; };
      if (std::ranges::none_of(contents_.undone, is_same) &&
          std::ranges::none_of(undone, is_same)) {
        undone.push_back(one);
      }
    }
    more.undone = std::move(undone);
    if (more.picks.empty() && more.undone.empty()) return;
    const Circle forgotten = anonymous_in(contents_);
    for (Pick& pick : more.picks) pick.addressees = forgotten.with_marks(pick.addressees);
    stamp(more.picks, contents_.picks);
    stamp(more.undone, contents_.undone);
    append(more);
  });
}

bool Store::try_record(std::span<const Lesson> lessons) {
  return try_in_turn([&](const Turn& turn) { record(turn, lessons); });
}

bool Store::try_record(Feedback more) {
  return try_in_turn([&](const Turn&) {
    if (header_.size == 0) rewrite({}, header_);
    const Feedback total = feedback().plus(more);
    JournalHeader header = header_;
    header.accepted = total.accepted;
    header.rejected = total.rejected;
    header_ = log_.overwrite_header(header);
  });
}

}  // namespace ec
