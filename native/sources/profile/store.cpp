#include "sources/profile/store.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <system_error>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "language/pii/withheld.h"

namespace ec {
namespace {

constexpr uint64_t kFeedbackKept = 256;
// Raise it when the rule for secrets withholds more, so that older logs are screened again.
constexpr uint64_t kSecretsRule = 1;
constexpr int kReadingTries = 5;
// People send a mail this short again, to the letter. A longer one was read from a mailbox again.
constexpr size_t kWordsTypedTwice = 7;
constexpr const char* kForgottenFile = "memory.forgotten";

template <class Step>
void with_profile_errors(const Storage& storage, const Step& step,
                         const std::string& file = "memory.log") {
  const std::string log = file + " in the profile " + storage.name() + " ";
  try {
    step();
  } catch (const NewerJournal& fault) {
    throw Error(ErrorKind::kProfile, log + fault.what() + ". Upgrade to open it.");
  } catch (const JournalFault& fault) {
    throw Error(ErrorKind::kProfile,
                log + fault.what() + ". Restore it from a backup, or delete it to start again.");
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::kProfile, "Cannot use the profile " + storage.name() + " (" +
                                         error.code().message() +
                                         "). It must be a writable folder, with free space.");
  }
}

Wiped<Text> records_of(const Mails& mails, const Picks& picks = {}) {
  Wiped<Text> records;
  for (const Pick& pick : picks) records.push_back(to_record(as_mail(pick)));
  for (const auto& mail : mails) records.push_back(to_record(*mail));
  return records;
}

void keep_newest(Mails& mails, uint64_t bytes) {
  auto first = mails.end();
  for (uint64_t size = 0; first != mails.begin(); --first) {
    size += Journal::size_of(to_record(**std::prev(first)));
    if (size > bytes) break;
  }
  mails.erase(mails.begin(), first);
}

// Screening takes longer than indexing, so a log that was begun under this rule is spared it.
std::shared_ptr<const Mail> usable(const JournalHeader& log,
                                   const std::shared_ptr<const Mail>& mail) {
  return log.bundle == kSecretsRule ? mail : screened(mail);
}

bool has_blank(const Mail& mail) { return to_record(mail).find(kBlank) != Text::npos; }

// Each stored copy cancels one new copy: people do send the same short mail twice.
void drop_stored(Mails& mails, Mails stored, const JournalHeader& log, bool blanks_match_words) {
  const auto content = [](const auto& mail) -> const Mail& { return *mail; };
  std::ranges::sort(stored, {}, content);
  std::vector<std::ptrdiff_t> used(stored.size());
  std::erase_if(mails, [&](const auto& mail) {
    const std::shared_ptr<const Mail> given = usable(log, mail);
    const auto first = std::ranges::lower_bound(stored, *given, {}, content);
    const auto copies = std::ranges::upper_bound(stored, *given, {}, content) - first;
    return copies > 0 && used[first - stored.begin()]++ < copies;
  });
  for (size_t at = 0; blanks_match_words && at < stored.size(); ++at) {
    if (used[at] > 0 || (at > 0 && *stored[at] == *stored[at - 1]) || !has_blank(*stored[at]))
      continue;
    std::erase_if(mails, [&](const auto& mail) { return fills_blanks(*mail, *stored[at]); });
  }
}

}  // namespace

Feedback Feedback::plus(Feedback more) const {
  const uint64_t halvings =
      std::min<uint64_t>((uint64_t{more.accepted} + more.rejected) / kFeedbackKept, 32);
  uint64_t taken = (uint64_t{accepted} >> halvings) + more.accepted;
  uint64_t dismissed = (uint64_t{rejected} >> halvings) + more.rejected;
  for (; taken + dismissed > kFeedbackKept; dismissed /= 2) taken /= 2;
  return {static_cast<uint32_t>(taken), static_cast<uint32_t>(dismissed)};
}

Store::Store(std::shared_ptr<Storage> storage, uint64_t largest)
    : storage_(std::move(storage)),
      largest_(largest),
      log_(storage_, "memory.log"),
      hashes_(storage_, "memory.keys"),
      forgotten_(storage_, kForgottenFile) {
  with_profile_errors(*storage_, [&] { storage_->create(); });
}

Store::Turn Store::try_turn() const { return storage_->try_turn(); }

Store::Turn Store::wait_for_turn(const Interruption& interruption) const {
  for (Turn turn;; storage_->pause()) {
    with_profile_errors(*storage_, [&] {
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

void Store::catch_up() {
  const JournalHeader header = log_.header().value_or(JournalHeader{});
  const bool has_grown = header.rewrite_id == header_.rewrite_id && header.size >= header_.size;
  const uint64_t from = has_grown ? header_.size : 0;
  Mails more;
  Picks picks;
  if (header.size > from) {
    for (const Text& record : log_.records(from, header)) {
      std::optional<Mail> mail = from_record(record);
      if (!mail) throw JournalFault("has a damaged record");
      if (std::optional<Pick> pick = as_pick(*mail)) {
        picks.push_back(std::move(*pick));
      } else {
        more.push_back(make_wiped<Mail>(std::move(*mail)));
      }
    }
    // Without the lock, the records may be those of a newer file.
    if (log_.header().value_or(JournalHeader{}).rewrite_id != header.rewrite_id) {
      throw JournalFault("keeps changing");
    }
  }
  if (!has_grown) {
    mails_ = screened_ = {};
    picks_.clear();
  }
  add(picks);
  add(more, header);
  header_ = header;
}

void Store::add(const Mails& mails, const JournalHeader& log) {
  Mails more;
  more.reserve(mails.size());
  for (const auto& mail : mails) more.push_back(usable(log, mail));
  // Both lists grow, or neither.
  screened_.reserve(screened_.size() + more.size());
  mails_.insert(mails_.end(), mails.begin(), mails.end());
  screened_.insert(screened_.end(), more.begin(), more.end());
}

void Store::add(const Picks& picks) {
  picks_.insert(picks_.end(), picks.begin(), picks.end());
  const auto kept = static_cast<std::ptrdiff_t>(std::min(picks_.size(), kMostPicks));
  picks_.erase(picks_.begin(), picks_.end() - kept);
}

// A writer never leaves the log unsound, so a fault is damage only if it lasts while nobody writes.
void Store::refresh() {
  with_profile_errors(*storage_, [&] {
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
}

void Store::rewrite(const Mails& mails, const Picks& picks, uint64_t forget_id) {
  // Hashes spell out their text, so they go before it does. On a full disk that also makes room.
  hashes_.remove();
  JournalHeader header = header_;
  if (header.size == 0) header.bundle = kSecretsRule;
  header.forget_id = forget_id == 0 ? random_id() : forget_id;
  header = log_.rewrite(header, records_of(mails, picks));
  header_ = {};  // if memory runs out below, the next call reads the log again
  mails_ = screened_ = {};
  picks_ = picks;
  add(mails, header);
  header_ = header;
}

Forgotten Store::read_forgotten() const {
  Forgotten forgotten;
  const auto read = [&] {
    if (const auto header = forgotten_.header())
      forgotten = Forgotten(forgotten_.records(0, *header));
  };
  with_profile_errors(*storage_, read, kForgottenFile);
  return forgotten;
}

void Store::drop_forgotten(Mails& mails, const Forgotten& forgotten, bool are_old) const {
  if (forgotten.is_empty()) return;
  Mails blanked;
  std::ranges::copy_if(screened_, std::back_inserter(blanked),
                       [](const auto& mail) { return has_blank(*mail); });
  std::erase_if(mails, [&](const auto& given) {
    if (!are_old && find_words(given->body).size() <= kWordsTypedTwice) return false;
    const std::shared_ptr<const Mail> mail = usable(header_, given);
    const auto is_its_rest = [&](const auto& stored) { return forgotten.has_left(*stored, *mail); };
    return forgotten.has_removed(*given) || std::ranges::any_of(blanked, is_its_rest);
  });
}

size_t Store::learn(const Turn&, Mails mails, bool only_new) {
  with_profile_errors(*storage_, [&] {
    catch_up();
    // Or each run would bring back the oldest mail, which the last one pushed out.
    if (only_new) keep_newest(mails, largest_ / 8 * 7);
    const Forgotten forgotten = read_forgotten();
    if (only_new) drop_stored(mails, screened_, header_, forgotten.is_empty());
    drop_forgotten(mails, forgotten, only_new);
    if (mails.empty()) return;
    const Wiped<Text> records = records_of(mails);
    uint64_t size = std::max<uint64_t>(header_.size, sizeof header_);
    for (const Text& record : records) size += Journal::size_of(record);
    if (header_.size != 0 && size <= largest_) {
      const JournalHeader header = log_.append(header_, records);
      add(mails, header);
      header_ = header;
      return;
    }
    Mails all = mails_;
    all.insert(all.end(), mails.begin(), mails.end());
    if (size > largest_) keep_newest(all, largest_ / 8 * 7);
    rewrite(all, picks_, header_.forget_id);
  });
  return mails.size();
}

size_t Store::forget(const Turn&, const Eraser& eraser) {
  size_t changed = 0;
  with_profile_errors(*storage_, [&] {
    catch_up();
    Forgotten forgotten = read_forgotten();
    Mails kept;
    for (const auto& mail : mails_) {
      std::optional<Mail> rest = eraser.apply(*mail, forgotten);
      changed += rest != *mail ? 1 : 0;
      if (rest) kept.push_back(make_wiped<Mail>(std::move(*rest)));
    }
    Picks picks = picks_;
    std::erase_if(picks, [&](const Pick& pick) {
      Forgotten unused;  // a pick is never learned again
      return eraser.apply(as_mail(pick), unused).value_or(Mail{}).body != as_mail(pick).body;
    });
    // First, so that no crash can leave a text erased but free to return.
    if (changed > 0) forgotten_.rewrite({}, forgotten.records());
    // Even with no match: a crash may have left the text beyond the end of the log.
    rewrite(kept, picks, 0);
  });
  return changed;
}

size_t Store::forget_all(const Turn&) {
  size_t count = 0;
  with_profile_errors(*storage_, [&] {
    try {
      catch_up();
      count = mails_.size();
    } catch (const std::runtime_error&) {
      count = 0;  // it is removed all the same
    }
    for (const Journal* file : {&hashes_, &log_, &forgotten_}) file->remove();
    catch_up();
  });
  return count;
}

bool Store::try_record(const Picks& picks, uint64_t forget_id) {
  try {
    const Turn turn = try_turn();
    if (!turn) return false;
    catch_up();
    if (forget_id != 0 && forget_id != header_.forget_id) return true;
    if (header_.size == 0 || header_.size > largest_) {
      Mails kept = mails_;
      keep_newest(kept, largest_ / 8 * 7);
      rewrite(kept, picks_, header_.forget_id);
    }
    const JournalHeader header = log_.append(header_, records_of({}, picks));
    add(picks);
    header_ = header;
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool Store::try_record(Feedback feedback) {
  try {
    const Turn turn = try_turn();
    if (!turn) return false;
    catch_up();
    if (header_.size == 0) rewrite({}, {}, 0);
    const Feedback total = Feedback{header_.accepted, header_.rejected}.plus(feedback);
    JournalHeader header = header_;
    header.accepted = total.accepted;
    header.rejected = total.rejected;
    header_ = log_.overwrite_header(header);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace ec
