#include "profile/store.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <system_error>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"

namespace ec {
namespace {

constexpr uint64_t kFeedbackKept = 256;

template <class Step>
void with_profile_errors(const std::filesystem::path& folder, const Step& step) {
  const std::string log = "memory.log in the profile " + printable(folder) + " ";
  try {
    step();
  } catch (const NewerJournal& fault) {
    throw Error(ErrorKind::kProfile, log + fault.what() + ". Upgrade to open it.");
  } catch (const JournalFault& fault) {
    throw Error(ErrorKind::kProfile,
                log + fault.what() + ". Restore it from a backup, or delete it to start again.");
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::kProfile, "Cannot use the profile " + printable(folder) + " (" +
                                         error.code().message() +
                                         "). It must be a writable folder, with free space.");
  }
}

// The host may change its working folder later.
std::filesystem::path open_folder(const std::filesystem::path& folder) {
  std::filesystem::path absolute;
  with_profile_errors(folder, [&] {
    absolute = std::filesystem::absolute(folder);
    make_private_folder(absolute);
  });
  return absolute;
}

Wiped<Text> records_of(const Mails& mails) {
  Wiped<Text> records;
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

// Each stored copy cancels one new copy: people do send the same short mail twice.
void drop_stored(Mails& mails, Mails stored) {
  const auto content = [](const auto& mail) -> const Mail& { return *mail; };
  std::ranges::sort(stored, {}, content);
  std::vector<std::ptrdiff_t> used(stored.size());
  std::erase_if(mails, [&](const auto& mail) {
    const auto first = std::ranges::lower_bound(stored, *mail, {}, content);
    const auto copies = std::ranges::upper_bound(stored, *mail, {}, content) - first;
    return copies > 0 && used[first - stored.begin()]++ < copies;
  });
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

Store::Store(const std::filesystem::path& folder, uint64_t largest)
    : folder_(open_folder(folder)),
      largest_(largest),
      log_(folder_ / "memory.log"),
      hashes_(folder_ / "memory.keys") {}

std::unique_ptr<File> Store::lock(bool waits) const {
  auto file = std::make_unique<File>(folder_ / "memory.lock", File::Mode::kUpdate);
  return file->lock(waits) ? std::move(file) : nullptr;
}

template <class Step>
void Store::locked(const Step& step) {
  with_profile_errors(folder_, [&] {
    make_private_folder(folder_);  // deleting the folder is a way to forget all
    const std::unique_ptr<File> held = lock(true);
    step();
  });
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
  if (header.size > from) {
    for (const Text& record : log_.records(from, header)) {
      std::optional<Mail> mail = from_record(record);
      if (!mail) throw JournalFault("has a damaged record");
      more.push_back(make_wiped<Mail>(std::move(*mail)));
    }
  }
  if (!has_grown) mails_.clear();
  mails_.insert(mails_.end(), more.begin(), more.end());
  header_ = header;
}

void Store::refresh() {
  locked([&] { catch_up(); });
}

void Store::rewrite(Mails mails, uint64_t forget_id) {
  // Hashes spell out their text, so they go before it does. On a full disk that also makes room.
  hashes_.remove();
  JournalHeader header = header_;
  header.forget_id = forget_id == 0 ? random_id() : forget_id;
  header_ = log_.rewrite(header, records_of(mails));
  mails_ = std::move(mails);
}

size_t Store::learn(Mails mails, bool only_new) {
  locked([&] {
    catch_up();
    if (only_new) {
      // Or each run would bring back the oldest mail, which the last one pushed out.
      keep_newest(mails, largest_ / 8 * 7);
      drop_stored(mails, mails_);
    }
    if (mails.empty()) return;
    const Wiped<Text> records = records_of(mails);
    uint64_t size = std::max<uint64_t>(header_.size, sizeof header_);
    for (const Text& record : records) size += Journal::size_of(record);
    if (header_.size != 0 && size <= largest_) {
      header_ = log_.append(header_, records);
      mails_.insert(mails_.end(), mails.begin(), mails.end());
      return;
    }
    Mails all = mails_;
    all.insert(all.end(), mails.begin(), mails.end());
    if (size > largest_) keep_newest(all, largest_ / 8 * 7);
    rewrite(std::move(all), header_.forget_id);
  });
  return mails.size();
}

size_t Store::forget(const Eraser& eraser) {
  size_t changed = 0;
  locked([&] {
    catch_up();
    Mails kept;
    for (const auto& mail : mails_) {
      std::optional<Mail> rest = eraser.apply(*mail);
      changed += rest != *mail ? 1 : 0;
      if (rest) kept.push_back(make_wiped<Mail>(std::move(*rest)));
    }
    // Even with no match: a crash may have left the text beyond the end of the log.
    rewrite(std::move(kept), 0);
  });
  return changed;
}

void Store::forget_all() {
  locked([&] {
    hashes_.remove();
    log_.remove();
    catch_up();
  });
}

bool Store::try_record(Feedback feedback) {
  try {
    const std::unique_ptr<File> held = lock(false);
    if (!held) return false;
    catch_up();
    if (header_.size == 0) rewrite({}, 0);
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
