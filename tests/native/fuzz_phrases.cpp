// The input is a list of edits to the fixture, whose checksums are then made right again.
#include "base/error.h"
#include "editing.h"
#include "fuzzing.h"
#include "sources/phrases/phrase_set.h"

namespace ec {
namespace {

void walk(const PhraseSet& set, const ByteTrie::Node& node, const std::string& begun, int& budget) {
  const Range below = set.trie().entries(node);
  require(below.begin <= below.end && below.end <= set.size());
  require(!set.trie().is_entry(node) || !below.empty());
  if (const auto rest = set.rest_of(begun, node, below.end - 1)) {
    require(as_entry(begun + std::string(*rest)) == Text(begun).append(*rest));
  }
  set.trie().for_each_child(node, [&](char byte, const ByteTrie::Node& child) {
    if (budget-- > 0) walk(set, child, begun + byte, budget);
  });
}

}  // namespace

void fuzz(std::string_view input) {
  static const Scratch scratch;
  FuzzedDataProvider edits(reinterpret_cast<const uint8_t*>(input.data()), input.size());
  std::string bytes = edited(EC_FIXTURES "/phrases1.set", edits);
  std::string_view body = bytes;
  if (auto header = take<PhraseHeader>(body)) {
    header->body_checksum = hash_bytes(body);
    header->checksum = seal_of(*header);
    bytes.replace(0, sizeof *header, bytes_of(*header));
  }
  try {
    const PhraseSet set(scratch.write("a.set", bytes));
    int budget = 200;
    walk(set, ByteTrie::kRoot, "", budget);
    set.contains(input);
  } catch (const Error& error) {
    require(error.kind() == ErrorKind::kInput);
  }
}

}  // namespace ec
