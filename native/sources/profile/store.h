#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "sources/profile/eraser.h"
#include "sources/profile/journal.h"
#include "sources/profile/mail.h"
#include "sources/profile/picks.h"
#include "sources/profile/storage.h"

namespace ec {

// Over this, the oldest mail goes until an eighth is free.
constexpr uint64_t kLargestLog = uint64_t{8} << 20U;

// How often the writer took and dismissed suggestions, with the recent ones counting most.
struct Feedback {
  uint32_t accepted = 0;
  uint32_t rejected = 0;
  Feedback plus(Feedback more) const;
};

// Of what a call has added, changed or removed.
struct Counts {
  size_t mails = 0;
  size_t picks = 0;
  size_t entries = 0;
  size_t corrections = 0;  // undone ones
};

struct Learned {
  size_t stored = 0;
  size_t dropped = 0;  // the oldest mails, stored or given, for which there was no room
};

// How full a profile is.
struct Usage {
  Counts counts;
  uint64_t bytes = 0;  // of mail
  uint64_t capacity = 0;
};

// Called again and again while a call waits for another process. It ends the wait by throwing.
using Interruption = std::function<void()>;

// A profile's folder, which processes may share, and this process's copy of its log. It needs no
// model, and is for one thread. Faults are Errors of kind kProfile; damage leaves the files alone.
class Store {
 public:
  // Creates the folder, and reads nothing yet.
  explicit Store(std::shared_ptr<Storage> storage, uint64_t largest = kLargestLog);
  explicit Store(const std::filesystem::path& folder, uint64_t largest = kLargestLog)
      : Store(folder_storage(folder), largest) {}

  // The profile's lock. The members that write ask for it, so that a caller can wait for it before
  // it takes any lock of its own.
  using Turn = Storage::Turn;

  // As of the last call of any member below.
  const Mails& mails() const { return mails_; }
  // The same mails, as they may be used.
  const Mails& screened_mails() const { return screened_; }
  const Picks& picks() const { return picks_; }
  const JournalHeader& header() const { return header_; }

  // Catches up with other processes, and waits for none.
  void refresh();
  // These three have reached the disk when they return. An old mail from which something was
  // forgotten is skipped. `only_new` says that all may be old, and also skips those that are
  // stored. The counts are of the mails that were added or changed.
  size_t learn(const Turn& turn, Mails mails, bool only_new = false);
  size_t forget(const Turn& turn, const Eraser& eraser);
  // It also works on a damaged profile.
  size_t forget_all(const Turn& turn);

  // False if another process has the lock, or the disk does not take it.
  bool try_record(Feedback feedback);
  // The same. They are dropped if something was forgotten since the log had `forget_id`.
  bool try_record(const Picks& picks, uint64_t forget_id);

  // Any thread may call the members below.

  // Without the lock. All zeros where there is no log; none if it cannot be read just now.
  std::optional<JournalHeader> peek() const;
  // None if another holds it.
  Turn try_turn() const;
  Turn wait_for_turn(const Interruption& interruption = {}) const;
  const Journal& log() const { return log_; }
  const Journal& hashes() const { return hashes_; }

 private:
  void catch_up();
  void add(const Mails& mails, const JournalHeader& log);
  Forgotten read_forgotten() const;
  void drop_forgotten(Mails& mails, const Forgotten& forgotten, bool are_old) const;
  void add(const Picks& picks);
  void rewrite(const Mails& mails, const Picks& picks, uint64_t forget_id);

  const std::shared_ptr<Storage> storage_;
  const uint64_t largest_;
  const Journal log_;
  const Journal hashes_;
  const Journal forgotten_;
  JournalHeader header_;
  Mails mails_;
  Mails screened_;
  Picks picks_;
};

}  // namespace ec
