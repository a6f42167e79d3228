// All that a writer can do to a profile besides getting suggestions from it. Bindings wrap this
// class, whether it comes from `open_without_model` or from `Composer::profile`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "sources/profile/entry.h"
#include "sources/profile/mail.h"
#include "sources/profile/store.h"

namespace ec {

// What open drafts must know of a change.
enum class Effect : uint8_t { kLearns, kEdits, kForgets, kErases };
using StoreReading = std::function<void(const Store&)>;
using StoreWriting = std::function<void(Store&, const Store::Turn&)>;

// Any thread may call any member. Each sees what other processes have written, and its own change
// is on disk when it returns. So each may wait for the disk, and those that write for their turn.
// Bad arguments are Errors of kind kInput, and change nothing.
class ProfileAccess {
 public:
  ProfileAccess() = default;
  ProfileAccess(const ProfileAccess&) = delete;
  ProfileAccess& operator=(const ProfileAccess&) = delete;
  virtual ~ProfileAccess() = default;

  // Oldest first. A host shows each one's `body`, `subject` and `to`.
  Mails mails();
  OwnEntries entries();
  Fullness fullness();
  // All of it, as JSON Lines in UTF-8.
  Text exported();

  // Whether it was stored. It is not if it is known, was forgotten, or has no word of the writer's.
  bool learn(const SentMail& sent, const Interruption& interruption = {});
  // A mailbox, oldest first.
  Learned learn_all(std::span<const SentMail> sent, const Interruption& interruption = {});
  // A text that is there gets this shortcut, or none. A shortcut that is in use moves to this text.
  // Returns whether anything has changed.
  bool add(std::string_view text, std::optional<std::string_view> shortcut = {},
           const Interruption& interruption = {});
  // Whether there was such an entry.
  bool remove(std::string_view text, const Interruption& interruption = {});
  // Takes the bytes of an export as they stand in its file. Returns what it has added or changed.
  // The error for a damaged one names the line.
  Counts merge(std::string_view bytes, const Interruption& interruption = {});
  // Returns the mails that have changed or gone, and the rest that has gone.
  Counts forget(std::string_view text, const Interruption& interruption = {});
  // Everything. It also works on a damaged profile.
  Counts erase(const Interruption& interruption = {});

 private:
  // The store has caught up.
  virtual void read(const StoreReading& reading) = 0;
  virtual void write(Effect effect, const StoreWriting& writing,
                     const Interruption& interruption) = 0;

  template <class Look>
  auto look_at(const Look& look);
  template <class Result, class... Arguments>
  Result change(Effect effect, const Interruption& interruption,
                Result (Store::*member)(const Store::Turn&, const Arguments&...),
                const Arguments&... arguments);
};

// Creates the folder, and reads nothing yet. The first call reports damage, and migrates.
std::shared_ptr<ProfileAccess> open_without_model(std::shared_ptr<Storage> storage,
                                                  uint64_t largest = kLargestLog);

}  // namespace ec
