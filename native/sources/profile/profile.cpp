#include "sources/profile/profile.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

// The mail that tells how the writer spells: so many of the newest, and so much of each.
constexpr size_t kSpellingMails = 200, kSpellingBytes = 2048;

// A writer who dismisses one suggestion in fifty gets the bundle's threshold. One who never does
// gets a slightly lower one, and no lower: many hosts report no rejections at all.
double caution_of(Feedback feedback) {
  constexpr double kUsualShare = 0.02, kPriorCount = 20, kGain = 3;
  const double count = kPriorCount + feedback.accepted + feedback.rejected;
  return kGain * ((feedback.rejected + kPriorCount * kUsualShare) / count - kUsualShare);
}

}  // namespace

Profile::Profile(std::shared_ptr<Storage> storage, std::shared_ptr<const Tokenizer> tokenizer,
                 uint64_t bundle, size_t width, const Lexicon* lexicon)
    : tokenizer_(std::move(tokenizer)),
      lexicon_(lexicon),
      store_(std::move(storage)),
      hashes_(*tokenizer_, bundle, width) {
  store_.refresh();
  follow_store();
}

void Profile::follow_store() {
  const Mails& mails = store_.mails();
  if (store_.revision() != indexed_revision_) {
    ngrams_ = {};
    varieties_ = {};
    indexed_mails_ = 0;
    indexed_revision_ = store_.revision();
  }
  ngrams_ = ngrams_.plus(std::span(mails).subspan(indexed_mails_));
  repetition_ = repetition_of(ngrams_);
  count_varieties(mails);
  indexed_mails_ = mails.size();
  hashes_.follow(store_);
  forget_id_on_disk();  // so that the watch lets go of a log that was replaced
  publish();
}

void Profile::count_varieties(const Mails& mails) {
  if (lexicon_ == nullptr || lexicon_->is_empty()) return;
  const auto first_of = [](size_t count) { return count - std::min(count, kSpellingMails); };
  VarietyCounts counts = varieties_;
  const auto add = [&](size_t from, size_t to, int sign) {
    for (; from < to; ++from)
      counts.add(*lexicon_, head_of(mails[from]->body, kSpellingBytes), sign);
  };
  add(first_of(indexed_mails_), std::min(indexed_mails_, first_of(mails.size())), -1);
  add(std::max(indexed_mails_, first_of(mails.size())), mails.size(), 1);
  varieties_ = std::move(counts);
}

void Profile::publish() {
  const JournalHeader& header = store_.header();
  const Contents& all = store_.contents();
  if (!entry_index_ || all.entries != indexed_entries_) {
    entry_index_ = make_wiped<EntryIndex>(all.entries);
    indexed_entries_ = all.entries;
  }
  const bool is_empty = all.mails.empty() && all.picks.empty() && all.entries.empty();
  std::shared_ptr<const Memory> memory = make_wiped<Memory>(
      Memory{next_memory_serial(), is_empty ? 0 : header.forget_id, ngrams_, hashes_.ready(), 0,
             read_openings(store_.mails()), make_wiped<Picks>(store_.picks()), varieties_,
             entry_index_, repetition_});
  const auto undone_ids = make_wiped<Wiped<uint64_t>>();
  for (const UndoneWord& undone : all.undone) undone_ids->push_back(hash_bytes(undone.word));
  const std::lock_guard held(published_);
  undone_ids_ = undone_ids;
  memory_.swap(memory);
  header_ = header;
}

void Profile::fulfil(Reader& reader) const {
  const auto memory = make_wiped<Memory>(*memory_);
  memory->caution = reader.caution;
  reader.promise.set_value(memory);
}

FutureMemory Profile::snapshot() {
  // While another thread is busy, the log may be ahead of what was published, or half written.
  const std::unique_lock busy(busy_, std::try_to_lock);
  const std::optional<JournalHeader> on_disk = busy ? store_.peek() : std::nullopt;
  const std::lock_guard held(published_);
  const JournalHeader header = on_disk.value_or(header_);
  end_lessons();
  Reader reader{
      {}, caution_of(Feedback{header.accepted, header.rejected}.plus(unsaved_)), lessons_ended_};
  FutureMemory memory = reader.promise.get_future();
  if (on_disk == header_ && unsaved_lessons_.empty()) {
    fulfil(reader);
  } else {
    readers_.push_back(std::move(reader));
  }
  return memory;
}

void Profile::serve_readers() {
  std::unique_lock held(published_);
  std::vector<Reader> readers = std::exchange(readers_, {});
  held.unlock();
  for (Reader& reader : readers) {
    try {
      save_lessons(reader.lessons);
      if (store_.peek() != header_) {
        store_.refresh();
        follow_store();
      }
      const std::lock_guard fulfilling(published_);
      fulfil(reader);
    } catch (...) {
      reader.promise.set_exception(std::current_exception());
    }
  }
}

void Profile::settle() {
  const std::lock_guard busy(busy_);
  serve_readers();
}

std::shared_ptr<const Memory> Profile::current() {
  FutureMemory memory = snapshot();
  settle();
  return memory.get();
}

std::optional<uint64_t> Profile::forget_id_on_disk() {
  const std::lock_guard held(watched_);
  if (log_watch_ && !log_watch_->has_changed()) return watched_forget_id_;
  log_watch_ = store_.log().watch();
  std::optional<JournalHeader> header = store_.peek();
  if (!header) header = store_.peek();  // it may have been read while it was written
  if (header) return watched_forget_id_ = header->forget_id;
  log_watch_.reset();
  return std::nullopt;
}

bool Profile::may_use(const Memory& memory) {
  return memory.forget_id == 0 || forget_id_on_disk() == memory.forget_id;
}

void Profile::read(const StoreReading& reading) {
  const std::lock_guard busy(busy_);
  serve_readers();
  save_lessons(end_all_lessons());
  try_save_feedback();
  store_.refresh();
  reading(store_);
}

void Profile::write(Effect effect, const StoreWriting& writing, const Interruption& interruption) {
  if (effect == Effect::kLearns) settle();  // a draft that is open already must not get this mail
  Store::Turn turn = store_.wait_for_turn(interruption);
  const std::lock_guard busy(busy_);
  if (effect == Effect::kErases) {
    const std::lock_guard held(published_);
    open_lessons_ = unsaved_lessons_ = Lessons();
    unsaved_ = {};
  } else if (effect != Effect::kLearns) {
    save_lessons(end_all_lessons(), turn);
  }
  const uint64_t file = store_.header().rewrite_id;
  writing(store_, turn);
  turn.reset();
  // A mailbox may add addresses to each stored mail in turn. The next draft indexes them all at
  // once.
  const bool may_wait = effect == Effect::kLearns && store_.header().rewrite_id == file;
  if (!may_wait || store_.revision() == indexed_revision_) follow_store();
}

void Profile::record(Feedback feedback) {
  const std::lock_guard held(published_);
  unsaved_.accepted += feedback.accepted;
  unsaved_.rejected += feedback.rejected;
}

void Profile::record(Lesson lesson) {
  const std::lock_guard held(published_);
  if (open_lessons_.size() + unsaved_lessons_.size() >= kMostPicks) return;
  lesson.forget_id = header_.forget_id;
  open_lessons_.push_back(std::move(lesson));
}

void Profile::follow_draft(uint64_t draft, const std::shared_ptr<const Envelope>& envelope,
                           std::string_view typed) {
  const std::lock_guard held(published_);
  for (Lesson& lesson : open_lessons_) {
    if (lesson.draft != draft) continue;
    lesson.envelope = envelope;
    lesson.follow(typed);
  }
}

void Profile::end_lessons(std::optional<uint64_t> draft) {
  Lessons still_open;
  for (Lesson& lesson : open_lessons_) {
    const bool ends = !draft || lesson.draft == draft;
    (ends ? unsaved_lessons_ : still_open).push_back(std::move(lesson));
    lessons_ended_ += ends ? 1 : 0;
  }
  open_lessons_ = std::move(still_open);
}

void Profile::end_draft(uint64_t draft) {
  const std::lock_guard held(published_);
  end_lessons(draft);
}

uint64_t Profile::end_all_lessons() {
  const std::lock_guard held(published_);
  end_lessons();
  return lessons_ended_;
}

std::shared_ptr<const Wiped<uint64_t>> Profile::undone_ids() {
  const std::lock_guard held(published_);
  return undone_ids_;
}

// The next draft sees that the log has grown, and catches up.
void Profile::save_lessons(uint64_t count, const Store::Turn& turn) {
  std::unique_lock held(published_);
  const auto later = static_cast<std::ptrdiff_t>(
      std::min<uint64_t>(lessons_ended_ - count, unsaved_lessons_.size()));
  const Lessons lessons(unsaved_lessons_.begin(), unsaved_lessons_.end() - later);
  held.unlock();
  if (lessons.empty()) return;
  if (turn) {
    store_.record(turn, lessons);
  } else if (!store_.try_record(lessons)) {
    return;
  }
  held.lock();
  // Into a new list, so that the old one is wiped.
  unsaved_lessons_ =
      Lessons(unsaved_lessons_.begin() + std::ssize(lessons), unsaved_lessons_.end());
}

void Profile::try_save_feedback() {
  std::unique_lock held(published_);
  const Feedback feedback = unsaved_;
  held.unlock();
  if (feedback.accepted + feedback.rejected == 0 || !store_.try_record(feedback)) return;
  held.lock();
  unsaved_.accepted -= feedback.accepted;
  unsaved_.rejected -= feedback.rejected;
  // Where more than the feedback has changed, the next draft catches up.
  const JournalHeader& header = store_.header();
  if (header.rewrite_id == header_.rewrite_id && header.size == header_.size) header_ = header;
  header_.accepted = header.accepted;
  header_.rejected = header.rejected;
}

void Profile::save_all() {
  std::unique_lock held(published_);
  const uint64_t lessons = lessons_ended_;
  held.unlock();
  serve_readers();
  hashes_.try_save(store_);
  save_lessons(lessons);
  try_save_feedback();
}

void Profile::save() {
  const std::lock_guard busy(busy_);
  save_all();
}

void Profile::try_save() {
  end_all_lessons();
  if (const std::unique_lock busy(busy_, std::try_to_lock); busy) save_all();
}

Profile::Unhashed Profile::next_unhashed() {
  const std::unique_lock busy(busy_, std::try_to_lock);
  return {busy.owns_lock(), busy ? hashes_.next_missing() : nullptr};
}

bool Profile::try_add(const std::shared_ptr<const Passage>& passage) {
  const std::unique_lock busy(busy_, std::try_to_lock);
  if (!busy) return false;
  hashes_.add(passage);
  // Where the store is ahead of the indexes, the next draft has them catch up.
  if (store_.revision() == indexed_revision_ && store_.mails().size() == indexed_mails_) publish();
  return true;
}

}  // namespace ec
