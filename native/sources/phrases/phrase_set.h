#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/platform.h"
#include "base/trie/byte_trie.h"

namespace ec {

// All of an entry must fit the window of typed text.
constexpr size_t kLongestEntry = 900;

// The file is this, then a check for each entry, the row ends, the edges, the labels and the tails.
struct PhraseHeader {
  static constexpr std::array<char, 8> kMagic = {'E', 'C', 'P', 'H', 'R', 'A', 'S', 'E'};
  static constexpr uint32_t kVersion = 1;
  static constexpr size_t kCheckedBytes = size_t{1} << 20U;

  std::array<char, 8> magic = kMagic;
  uint32_t version = kVersion;
  uint32_t entries = 0;
  uint32_t rows = 0;
  uint32_t edges = 0;
  uint64_t tail_bytes = 0;
  uint64_t body_checksum = 0;  // of the first kCheckedBytes after the header
  uint64_t checksum = 0;
};

// Normalised, trimmed, and with one space for each run of white space or control characters.
Text as_entry(std::string_view phrase);
uint32_t entry_check(std::string_view entry);

// A mapped file of phrases. Opening costs the same at any size, so most of a large file is checked
// only entry by entry, as it is used. Faults are Errors of kind kInput. Any thread may use it.
class PhraseSet {
 public:
  explicit PhraseSet(const std::filesystem::path& path);
  // For a host that has no files. `name` stands in its messages.
  PhraseSet(std::string bytes, const std::string& name);
  PhraseSet(const PhraseSet&) = delete;
  PhraseSet& operator=(const PhraseSet&) = delete;

  const ByteTrie& trie() const { return trie_; }
  size_t size() const { return checks_.size(); }
  bool contains(std::string_view phrase) const { return trie_.contains(as_entry(phrase)); }

  // What an entry below `node` has beyond `begun`, which led there. None if the file is damaged.
  std::optional<Text> rest_of(std::string_view begun, const ByteTrie::Node& node,
                              uint32_t entry) const;

 private:
  void read(std::string_view bytes, const std::string& name);

  std::optional<MappedFile> file_;
  std::string copy_;  // where there is no file
  std::span<const uint32_t> checks_;
  ByteTrie trie_{ByteTrie::Arrays{}};
};

}  // namespace ec
