#include "sources/phrases/phrase_writer.h"

#include <algorithm>
#include <deque>
#include <set>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "base/bytes.h"
#include "base/claim.h"
#include "base/error.h"
#include "base/trie/trie_builder.h"
#include "sources/phrases/phrase_set.h"

namespace ec {
namespace {

constexpr size_t kBlock = size_t{1} << 18U;
constexpr std::string_view kTemporaryPrefix = ".phrases-";

void remove_abandoned(const std::filesystem::path& folder) {
  for (const std::filesystem::path& file : list_folder(folder)) {
    const std::string name = printable(file.filename());
    if (name.starts_with(kTemporaryPrefix) && name.size() > kTemporaryPrefix.size() &&
        name.find_first_not_of("0123456789", kTemporaryPrefix.size()) == name.npos) {
      const Claim claim(file, false);
    }
  }
}

class RunReader {
 public:
  RunReader(const File& file, uint64_t begin, uint64_t end) : file_(file), at_(begin), end_(end) {}

  std::string_view entry() const { return entry_; }

  bool advance() {
    if (unread_.find('\n') == std::string_view::npos) {
      at_ -= unread_.size();
      block_.resize(std::min<uint64_t>(kBlock, end_ - at_));
      block_.resize(file_.read(at_, block_.data(), block_.size()));
      at_ += block_.size();
      unread_ = block_;
    }
    const size_t size = unread_.find('\n');
    if (size == std::string_view::npos) return false;
    entry_ = unread_.substr(0, size);
    unread_.remove_prefix(size + 1);
    return true;
  }

 private:
  const File& file_;
  uint64_t at_;
  uint64_t end_;
  std::string block_;
  std::string_view unread_;
  std::string_view entry_;
};

// Calls visit(entry) for each distinct entry, in order.
template <class Visit>
void merge(const File& runs, const std::vector<uint64_t>& ends, const Visit& visit) {
  std::deque<RunReader> readers;
  std::vector<RunReader*> heap;
  uint64_t begin = 0;
  for (const uint64_t end : ends) {
    RunReader& reader = readers.emplace_back(runs, std::exchange(begin, end), end);
    if (reader.advance()) heap.push_back(&reader);
  }
  std::ranges::make_heap(heap, std::greater(), &RunReader::entry);
  for (std::string last; !heap.empty();) {
    std::ranges::pop_heap(heap, std::greater(), &RunReader::entry);
    if (heap.back()->entry() != last) visit(last = heap.back()->entry());
    if (heap.back()->advance()) {
      std::ranges::push_heap(heap, std::greater(), &RunReader::entry);
    } else {
      heap.pop_back();
    }
  }
}

void append(File& file, std::string_view bytes) { file.write(file.size(), bytes); }

void append(File& file, const File& more) {
  std::string block(kBlock, 0);
  for (uint64_t at = 0, end = more.size(); at < end; at += kBlock) {
    append(file, {block.data(), more.read(at, block.data(), kBlock)});
  }
}

Text checked_entry(std::string_view phrase, uint64_t number) {
  Text entry = as_entry(phrase);
  if (entry.size() > kLongestEntry) {
    throw Error(ErrorKind::kInput, "Phrase " + std::to_string(number) + " is over " +
                                       std::to_string(kLongestEntry) +
                                       " bytes long. Shorten it or leave it out.");
  }
  if (entry.find("\xEF\xBF\xBD") != Text::npos) {
    throw Error(ErrorKind::kInput, "Phrase " + std::to_string(number) +
                                       " has a character that was lost in decoding (U+FFFD). "
                                       "Save the list as UTF-8 from its source.");
  }
  return entry;
}

// `body` is what follows the header, or at least the part of it that is checked on opening.
PhraseHeader sealed(PhraseHeader header, std::string_view body) {
  header.body_checksum = hash_bytes(body.substr(0, PhraseHeader::kCheckedBytes));
  header.checksum = seal_of(header);
  return header;
}

}  // namespace

template <class Step>
void PhraseWriter::writing(const Step& step) {
  try {
    step();
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::kInput, "Cannot write " + printable(path_) + " (" +
                                       error.code().message() +
                                       "). Name a file in a writable folder with free space.");
  } catch (const std::length_error&) {
    throw Error(ErrorKind::kInput, "The phrases need more than 4 GiB. Split them into two sets.");
  }
}

PhraseWriter::PhraseWriter(const std::filesystem::path& path, size_t run_bytes)
    : path_(anchored(path)), run_bytes_(run_bytes) {
  writing([&] {
    if (path_.has_parent_path()) make_folder(path_.parent_path());
    if (path_kind(path_) != PathKind::kUnknown)
      const File must_be_regular(path_, File::Mode::kRead);
    remove_abandoned(path_.has_parent_path() ? path_.parent_path() : ".");
    runs_ = std::make_unique<File>(temporary_name(), File::Mode::kScratch);
  });
}

std::filesystem::path PhraseWriter::temporary_name() const {
  return path_.parent_path() / (std::string(kTemporaryPrefix) + std::to_string(random_id()));
}

void PhraseWriter::add(std::string_view phrase) {
  const Text entry = checked_entry(phrase, ++added_);
  if (entry.empty()) return;
  entries_.push_back({leading_bytes(entry), static_cast<uint32_t>(text_.size()),
                      static_cast<uint32_t>(entry.size())});
  text_ += entry;
  if (text_.size() + entries_.size() * sizeof(Entry) >= run_bytes_) writing([&] { write_run(); });
}

void PhraseWriter::write_run() {
  const auto text_of = [&](const Entry& entry) {
    return std::string_view(text_).substr(entry.begin, entry.size);
  };
  std::ranges::sort(entries_, [&](const Entry& a, const Entry& b) {
    return a.head != b.head ? a.head < b.head : text_of(a) < text_of(b);
  });
  std::string block;
  for (const Entry& entry : entries_) {
    block.append(text_of(entry)) += '\n';
    if (block.size() >= kBlock) append(*runs_, std::exchange(block, {}));
  }
  append(*runs_, block);
  run_ends_.push_back(runs_->size());
  entries_.clear();
  text_.clear();
}

void PhraseWriter::finish() {
  writing([&] {
    write_run();
    const std::filesystem::path partial = temporary_name();
    const Claim claim(partial, true);
    write_set(partial);
    replace_mapped_file(partial, path_);
  });
}

void PhraseWriter::write_set(const std::filesystem::path& partial) {
  const auto scratch = [&] { return File(temporary_name(), File::Mode::kScratch); };
  File checks = scratch(), row_ends = scratch(), edges = scratch(), labels = scratch(),
       tails = scratch();
  TrieBuilder builder;
  std::vector<uint32_t> new_checks;
  const auto spill = [&] {
    const TrieBuilder::Output output = builder.take();
    append(checks, bytes_of_all(std::exchange(new_checks, {})));
    append(row_ends, bytes_of_all(output.row_ends));
    append(edges, bytes_of_all(output.edges));
    append(labels, bytes_of_all(output.labels));
    append(tails, output.tails);
  };
  merge(*runs_, run_ends_, [&](std::string_view entry) {
    builder.add(entry);
    new_checks.push_back(entry_check(entry));
    if (new_checks.size() == 1U << 14U) spill();
  });
  builder.finish();
  spill();
  runs_->resize(0);

  const PhraseHeader header{.entries = builder.entries(),
                            .rows = static_cast<uint32_t>(row_ends.size() / sizeof(uint32_t)),
                            .edges = static_cast<uint32_t>(labels.size()),
                            .tail_bytes = tails.size()};
  File set(partial, File::Mode::kNewShared);
  set.write(0, bytes_of(header));
  for (const File* array : {&checks, &row_ends, &edges, &labels, &tails}) append(set, *array);
  std::string start(PhraseHeader::kCheckedBytes, 0);
  start.resize(set.read(sizeof header, start.data(), start.size()));
  set.write(0, bytes_of(sealed(header, start)));
  set.sync();
}

std::string phrase_set_of(std::span<const std::string> phrases) {
  std::set<Text> entries;
  uint64_t number = 0;
  for (const std::string& phrase : phrases) entries.insert(checked_entry(phrase, ++number));
  entries.erase(Text());
  TrieBuilder builder;
  std::string body;
  for (const Text& entry : entries) {
    builder.add(entry);
    body += bytes_of(entry_check(entry));
  }
  builder.finish();
  const TrieBuilder::Output trie = builder.take();
  body.append(bytes_of_all(trie.row_ends)).append(bytes_of_all(trie.edges));
  body.append(bytes_of_all(trie.labels)).append(trie.tails);
  const PhraseHeader header{.entries = builder.entries(),
                            .rows = static_cast<uint32_t>(trie.row_ends.size()),
                            .edges = static_cast<uint32_t>(trie.labels.size()),
                            .tail_bytes = trie.tails.size()};
  return std::string(bytes_of(sealed(header, body))) + body;
}

}  // namespace ec
