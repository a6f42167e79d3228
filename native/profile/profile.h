#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "profile/memory.h"
#include "profile/simhash_cache.h"
#include "profile/store.h"

namespace ec {

// A store with its indexes for one bundle. Any thread may use it. The members that the worker
// calls never wait, so a stalled disk or process cannot hold up a suggestion.
class Profile {
 public:
  // `tokenizer` keeps the model that owns it alive.
  Profile(const std::filesystem::path& folder, std::shared_ptr<const Tokenizer> tokenizer,
          uint64_t bundle, size_t width);

  // With all that any process has learned so far.
  std::shared_ptr<const Memory> current();
  // False once any process has forgotten something that it may hold.
  bool may_use(const Memory& memory) const;

  void learn(const SentMail& sent);
  // Everything, if there is no text.
  void forget(std::optional<std::string_view> text);

  void record(Feedback feedback);
  // Writes feedback and hashes, unless that would mean waiting for the lock.
  void try_save();

  // For the worker. `is_known` is false if another thread is busy with the profile.
  struct Unhashed {
    bool is_known;
    std::shared_ptr<const Mail> mail;
  };
  Unhashed next_unhashed();
  bool try_add(const std::shared_ptr<const Passage>& passage);

 private:
  // These need `busy_`.
  void follow_store();
  void publish();

  const std::shared_ptr<const Tokenizer> tokenizer_;

  std::mutex busy_;
  Store store_;
  SimHashCache hashes_;
  Ngrams ngrams_;
  uint64_t indexed_rewrite_id_ = 0;
  size_t indexed_mails_ = 0;

  mutable std::mutex published_;  // never held for long
  std::shared_ptr<const Memory> memory_;
  JournalHeader header_;  // that memory_ is of
  Feedback unsaved_;
};

}  // namespace ec
