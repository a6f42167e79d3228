#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>

#include "sources/profile/simhash.h"
#include "sources/profile/store.h"

namespace ec {

// The hashes of the newest mail, and their copy on disk. That copy is only a cache: where it is
// damaged, or of another bundle, the hashes are computed again. It is for one thread.
class SimHashCache {
 public:
  // The tokenizer must outlive every call of follow().
  SimHashCache(const Tokenizer& tokenizer, uint64_t bundle, size_t width)
      : tokenizer_(tokenizer), bundle_(bundle), words_(simhash_words(width)) {}

  // Drops the hashes of mail that is gone, and takes what the file has for the rest.
  void follow(const Store& store);

  Passages ready() const;
  // The newest mail that lacks hashes, if any does.
  std::shared_ptr<const Mail> next_missing() const;
  void add(const std::shared_ptr<const Passage>& passage);

  // Nothing is written while another holds the lock, or if the log has changed.
  void try_save(const Store& store);

 private:
  struct Entry {
    uint64_t id;
    std::shared_ptr<const Mail> mail;
    std::shared_ptr<const Passage> passage;
    bool is_saved = false;
  };

  void load(const Journal& file);
  void save(const Journal& file);

  const Tokenizer& tokenizer_;
  const uint64_t bundle_;
  const size_t words_;
  Wiped<Entry> entries_;         // newest first, each text once
  uint64_t log_rewrite_id_ = 0;  // that they are of
  JournalHeader seen_;           // the file, as far as it was read or written
};

}  // namespace ec
