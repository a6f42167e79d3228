#pragma once

#include <chrono>
#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "sources/profile/memory.h"
#include "sources/profile/simhash_cache.h"
#include "sources/profile/store.h"

namespace ec {

using FutureMemory = std::future<std::shared_ptr<const Memory>>;

inline bool is_ready(const FutureMemory& memory) {
  return memory.valid() && memory.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

// A store with its indexes for one bundle. Any thread may use it. The members that the worker
// calls never wait, so a stalled disk or process cannot hold up a suggestion.
class Profile {
 public:
  // `tokenizer` keeps the model that owns it alive, and with it the lexicon.
  Profile(std::shared_ptr<Storage> storage, std::shared_ptr<const Tokenizer> tokenizer,
          uint64_t bundle, size_t width, const Lexicon* lexicon = nullptr);

  // The profile as it is now, with all that any process has learned. This waits for nothing and
  // writes nothing. Where that would be needed, the memory is ready after the next `settle`.
  FutureMemory snapshot();
  // Makes every earlier snapshot ready. It may wait for another thread, but for no other process.
  void settle();
  // Those two in one.
  std::shared_ptr<const Memory> current();
  // False once any process has forgotten something that it may hold. It reads the log only after
  // that has changed, so it can be asked at every key.
  bool may_use(const Memory& memory);

  void learn(const SentMail& sent, const Interruption& interruption = {});
  // Everything, if there is no text. Returns how many mails it has changed.
  size_t forget(std::optional<std::string_view> text, const Interruption& interruption = {});

  void record(Feedback feedback);
  // `word` was taken from a bar, and stands right after `before`, which has its space. It counts
  // from the next draft on. This waits for nothing.
  void record_pick(std::string_view before, std::string_view word);
  // Writes feedback, picks and hashes, unless another process has the lock.
  void save();
  // The same, unless it would mean waiting for another thread.
  void try_save();

  // For the worker. `is_known` is false if another thread is busy with the profile.
  struct Unhashed {
    bool is_known;
    std::shared_ptr<const Mail> mail;
  };
  Unhashed next_unhashed();
  bool try_add(const std::shared_ptr<const Passage>& passage);

 private:
  // A snapshot that is not ready, and what it must not take from later calls.
  struct Reader {
    std::promise<std::shared_ptr<const Memory>> promise;
    double caution;
    uint64_t picks;  // how many had been recorded
  };

  // It needs `published_`.
  void fulfil(Reader& reader) const;
  // These need `busy_`.
  void serve_readers();
  void save_all();
  void follow_store();
  void count_varieties(const Mails& mails);
  void publish();
  // Those among the first `count` that were ever recorded.
  void try_save_picks(uint64_t count);
  void try_save_feedback();
  // None if it cannot be read just now.
  std::optional<uint64_t> forget_id_on_disk();

  const std::shared_ptr<const Tokenizer> tokenizer_;
  const Lexicon* const lexicon_;

  std::mutex busy_;
  Store store_;
  SimHashCache hashes_;
  Ngrams ngrams_;
  VarietyCounts varieties_;
  uint64_t indexed_rewrite_id_ = 0;
  size_t indexed_mails_ = 0;

  std::mutex watched_;
  std::unique_ptr<Storage::Watch> log_watch_;
  uint64_t watched_forget_id_ = 0;

  std::mutex published_;  // never held for long
  std::shared_ptr<const Memory> memory_;
  JournalHeader header_;  // that memory_ is of
  Feedback unsaved_;
  Picks unsaved_picks_;
  uint64_t picks_forget_id_ = 0;  // the log's, at the first of them
  uint64_t picks_recorded_ = 0;
  std::vector<Reader> readers_;  // oldest first
};

}  // namespace ec
