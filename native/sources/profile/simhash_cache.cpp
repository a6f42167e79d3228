#include "sources/profile/simhash_cache.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include "base/bytes.h"

namespace ec {
namespace {

// Hashes of mail that has aged out stay in the file until it is this many times its live size.
constexpr uint64_t kMostSlack = 2;

}  // namespace

void SimHashCache::follow(const Store& store) {
  std::map<uint64_t, Entry> known;
  for (const Entry& entry : entries_) known.emplace(entry.id, entry);
  entries_.clear();
  log_rewrite_id_ = store.header().rewrite_id;
  std::set<uint64_t> listed;
  size_t bytes = 0;
  for (size_t at = store.mails().size(); at-- > 0;) {
    const auto& mail = store.mails()[at];
    bytes += mail->body.size();
    if (bytes > kHashedBytes) break;
    const uint64_t id = hash_of_text(*mail);
    if (!listed.insert(id).second) continue;
    const auto found = known.find(id);
    Entry& entry =
        entries_.emplace_back(found != known.end() ? found->second : Entry{id, mail, nullptr});
    // Its text is the same, but its addressees may not be.
    if (std::exchange(entry.mail, mail) != mail && entry.passage) {
      const auto passage = make_wiped<Passage>(*entry.passage);
      passage->mail = mail;
      entry.passage = passage;
    }
  }
  try {
    load(store.hashes());
  } catch (const std::runtime_error&) {
    seen_ = {};
  }
}

// Without the lock: a file that is replaced meanwhile fails its checksums, or reads as well.
void SimHashCache::load(const Journal& file) {
  const JournalHeader header = file.header().value_or(JournalHeader{});
  if (header.rewrite_id != seen_.rewrite_id) {
    seen_ = {};
    for (Entry& entry : entries_) entry.is_saved = false;
  }
  if (header.bundle != bundle_ || header.size <= seen_.size) return;
  for (std::string_view record : file.records(seen_.size, header)) {
    const auto entry = std::ranges::find(entries_, take<uint64_t>(record).value_or(0), &Entry::id);
    if (entry == entries_.end()) continue;
    if (!entry->passage) {
      Passage passage = read_passage(tokenizer_, entry->mail);
      passage.hashes.resize(passage.tokens.size() * words_);
      if (record.empty() || bytes_of_all(passage.hashes).size() != record.size()) continue;
      std::memcpy(passage.hashes.data(), record.data(), record.size());
      entry->passage = make_wiped<Passage>(std::move(passage));
    }
    entry->is_saved = true;
  }
  seen_ = header;
}

Passages SimHashCache::ready() const {
  Passages passages;
  for (const Entry& entry : entries_) {
    if (entry.passage) passages.push_back(entry.passage);
  }
  return passages;
}

std::shared_ptr<const Mail> SimHashCache::next_missing() const {
  const auto found = std::ranges::find(entries_, nullptr, &Entry::passage);
  return found == entries_.end() ? nullptr : found->mail;
}

void SimHashCache::add(const std::shared_ptr<const Passage>& passage) {
  const auto entry = std::ranges::find(entries_, hash_of_text(*passage->mail), &Entry::id);
  if (entry != entries_.end()) entry->passage = passage;
}

void SimHashCache::try_save(const Store& store) {
  const auto is_unsaved = [](const Entry& entry) { return entry.passage && !entry.is_saved; };
  if (std::ranges::none_of(entries_, is_unsaved)) return;
  try {
    const Store::Turn turn = store.try_turn();
    const std::optional<JournalHeader> log = store.peek();
    if (turn && log && log->rewrite_id == log_rewrite_id_) save(store.hashes());
  } catch (const std::runtime_error&) {
    seen_ = {};
  }
}

void SimHashCache::save(const Journal& file) {
  try {
    load(file);
  } catch (const JournalFault&) {
    seen_ = {};
  }
  uint64_t live = 0;
  for (const Entry& entry : entries_) {
    live += entry.passage ? Journal::size_of(bytes_of_all(entry.passage->hashes)) : 0;
  }
  const bool appends = seen_.size != 0 && seen_.size <= kMostSlack * live;
  Wiped<Text> records;
  for (const Entry& entry : entries_) {
    if (!entry.passage || (appends && entry.is_saved)) continue;
    records.push_back(Text(bytes_of(entry.id)).append(bytes_of_all(entry.passage->hashes)));
  }
  seen_ = appends ? file.append(seen_, records) : file.rewrite({.bundle = bundle_}, records);
  for (Entry& entry : entries_) entry.is_saved = entry.passage != nullptr;
}

}  // namespace ec
