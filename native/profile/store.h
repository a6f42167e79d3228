#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "base/platform.h"
#include "profile/journal.h"
#include "profile/mail.h"

namespace ec {

// Over this, the oldest mail goes until an eighth is free.
constexpr uint64_t kLargestLog = uint64_t{8} << 20U;

// How often the writer took and dismissed suggestions, with the recent ones counting most.
struct Feedback {
  uint32_t accepted = 0;
  uint32_t rejected = 0;
  Feedback plus(Feedback more) const;
};

// A profile's folder, which processes may share, and this process's copy of its log. It needs no
// model, and is for one thread. Faults are Errors of kind kProfile; damage leaves the files alone.
class Store {
 public:
  // Creates the folder, and reads nothing yet.
  explicit Store(const std::filesystem::path& folder, uint64_t largest = kLargestLog);

  // As of the last call of any member below.
  const Mails& mails() const { return mails_; }
  const JournalHeader& header() const { return header_; }

  // Catches up with other processes.
  void refresh();
  // These three have reached the disk when they return. With `only_new`, a mail that is stored
  // already is skipped. The counts are of the mails that were added or changed.
  size_t learn(Mails mails, bool only_new = false);
  size_t forget(const Eraser& eraser);
  // It also works on a damaged profile.
  void forget_all();

  // False if another process has the lock, or the disk does not take it.
  bool try_record(Feedback feedback);

  // Any thread may call the members below.

  // Without the lock. All zeros where there is no log; none if it cannot be read just now.
  std::optional<JournalHeader> peek() const;
  // None if another holds it, and the call is not to wait.
  std::unique_ptr<File> lock(bool waits) const;
  const Journal& hashes() const { return hashes_; }

 private:
  template <class Step>
  void locked(const Step& step);
  void catch_up();
  void rewrite(Mails mails, uint64_t forget_id);

  const std::filesystem::path folder_;
  const uint64_t largest_;
  const Journal log_;
  const Journal hashes_;
  JournalHeader header_;
  Mails mails_;
};

}  // namespace ec
