#pragma once

#include <chrono>
#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "sources/profile/access.h"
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

  // For a ProfileAccess. All but learning first end the lessons of open drafts.
  void read(const StoreReading& reading);
  void write(Effect effect, const StoreWriting& writing, const Interruption& interruption = {});

  // The members up to `save` wait for nothing.
  void record(Feedback feedback);
  // It follows its draft until that ends or another draft opens, and counts from then on.
  void record(Lesson lesson);
  void follow_draft(uint64_t draft, const std::shared_ptr<const Envelope>& envelope,
                    std::string_view typed);
  void end_draft(uint64_t draft);
  // As the ids of the corrections that are not to be made.
  std::shared_ptr<const Wiped<uint64_t>> undone_ids();

  // Writes feedback, lessons and hashes, unless another process has the lock.
  void save();
  // The same for the lessons of open drafts too, unless it would mean waiting for another thread.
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
    uint64_t lessons;  // how many had ended
  };

  // These need `published_`.
  void fulfil(Reader& reader) const;
  // With none, those of all drafts.
  void end_lessons(std::optional<uint64_t> draft = {});
  // These need `busy_`.
  void serve_readers();
  void save_all();
  void follow_store();
  void count_varieties(const Mails& mails);
  void publish();
  // Those among the first `count` that have ever ended. It takes a turn if it is given none.
  void save_lessons(uint64_t count, const Store::Turn& turn = {});
  uint64_t end_all_lessons();
  void try_save_feedback();
  // None if it cannot be read just now.
  std::optional<uint64_t> forget_id_on_disk();

  const std::shared_ptr<const Tokenizer> tokenizer_;
  const Lexicon* const lexicon_;

  std::mutex busy_;
  Store store_;
  SimHashCache hashes_;
  Ngrams ngrams_;
  double repetition_ = 0;
  VarietyCounts varieties_;
  std::shared_ptr<const EntryIndex> entry_index_;
  OwnEntries indexed_entries_;
  uint64_t indexed_revision_ = 0;
  size_t indexed_mails_ = 0;

  std::mutex watched_;
  std::unique_ptr<Storage::Watch> log_watch_;
  uint64_t watched_forget_id_ = 0;

  std::mutex published_;  // never held for long
  std::shared_ptr<const Memory> memory_;
  JournalHeader header_;  // that memory_ is of
  Feedback unsaved_;
  std::shared_ptr<const Wiped<uint64_t>> undone_ids_;
  Lessons open_lessons_;
  Lessons unsaved_lessons_;
  uint64_t lessons_ended_ = 0;
  std::vector<Reader> readers_;  // oldest first
};

}  // namespace ec
