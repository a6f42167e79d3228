#include "sources/phrases/phrase_set.h"

#include <string>
#include <system_error>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

[[noreturn]] void reject(const std::string& name, const std::string& fault) {
  throw Error(ErrorKind::kInput, "The phrase set " + name + " " + fault + ".");
}

MappedFile map(const std::filesystem::path& path) {
  try {
    return MappedFile(path);
  } catch (const std::system_error& error) {
    reject(printable(path), "cannot be read (" + error.code().message() + "). Check the path");
  }
}

template <class T>
std::span<const T> take_array(std::string_view& bytes, size_t count) {
  const std::span<const T> array(reinterpret_cast<const T*>(bytes.data()), count);
  bytes.remove_prefix(array.size_bytes());
  return array;
}

PhraseHeader take_header(const std::string& name, std::string_view& bytes) {
  if (!bytes.starts_with(bytes_of(PhraseHeader::kMagic))) {
    reject(name, "is some other kind of file. Build a set from a list with `edge-compose phrases`");
  }
  const auto header = take<PhraseHeader>(bytes);
  const std::string damaged = "is damaged. Copy or build it again";
  if (!header || header->checksum != seal_of(*header)) reject(name, damaged);
  if (header->version > PhraseHeader::kVersion) {
    reject(name, "is of format " + std::to_string(header->version) +
                     ", which is newer than this version reads. Upgrade, or build it again");
  }
  const uint64_t before_tails = (uint64_t{header->entries} + header->rows) * sizeof(uint32_t) +
                                uint64_t{header->edges} * (sizeof(ByteTrie::Edge) + 1);
  if (before_tails > bytes.size() || bytes.size() - before_tails != header->tail_bytes ||
      header->body_checksum != hash_bytes(bytes.substr(0, PhraseHeader::kCheckedBytes))) {
    reject(name, damaged);
  }
  return *header;
}

}  // namespace

Text as_entry(std::string_view phrase) {
  const Text plain = normalise(phrase);
  Text entry;
  entry.reserve(plain.size());
  bool follows_space = false;
  for (size_t at = 0; at < plain.size();) {
    const auto [code, size] = character_at(plain, at);
    const bool is_blank = code <= ' ' || (code >= 0x7F && (code < 0xA0 || is_space(code)));
    if (!is_blank && follows_space && !entry.empty()) entry += ' ';
    if (!is_blank) entry.append(plain, at, size);
    follows_space = is_blank;
    at += size;
  }
  return entry;
}

uint32_t entry_check(std::string_view entry) { return static_cast<uint32_t>(hash_bytes(entry)); }

PhraseSet::PhraseSet(const std::filesystem::path& path) {
  read(file_.emplace(map(path)).bytes(), printable(path));
}

PhraseSet::PhraseSet(std::string bytes, const std::string& name) : copy_(std::move(bytes)) {
  read(copy_, name);
}

void PhraseSet::read(std::string_view bytes, const std::string& name) {
  const PhraseHeader header = take_header(name, bytes);
  checks_ = take_array<uint32_t>(bytes, header.entries);
  trie_ = ByteTrie({.row_ends = take_array<uint32_t>(bytes, header.rows),
                    .edges = take_array<ByteTrie::Edge>(bytes, header.edges),
                    .labels = take_array<uint8_t>(bytes, header.edges),
                    .tails = bytes,
                    .entries = header.entries});
}

std::optional<Text> PhraseSet::rest_of(std::string_view begun, const ByteTrie::Node& node,
                                       uint32_t entry) const {
  Text rest = trie_.rest_of(node, entry, kLongestEntry);
  const Text whole = Text(begun).append(rest);
  if (entry >= size() || checks_[entry] != entry_check(whole) || as_entry(whole) != whole) {
    return std::nullopt;
  }
  return rest;
}

}  // namespace ec
