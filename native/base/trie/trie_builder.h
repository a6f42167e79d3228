#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/trie/byte_trie.h"

namespace ec {

// Makes the arrays of a ByteTrie from entries in ascending byte order. A row is written once no
// later entry can add to it, so the builder itself holds only the path to the last entry.
class TrieBuilder {
 public:
  struct Output {
    std::vector<uint32_t> row_ends;
    std::vector<ByteTrie::Edge> edges;
    std::vector<uint8_t> labels;
    std::string tails;
  };

  TrieBuilder();

  // Both throw std::length_error where a count would outgrow 32 bits.
  void add(std::string_view entry);
  void finish();

  // What each array has grown by since the last call.
  Output take();
  uint32_t entries() const { return entries_; }

 private:
  struct OpenRow {
    size_t depth;
    uint32_t first_entry;
    size_t first_edge;  // in open_edges_
  };
  struct OpenEdge {
    uint32_t row;
    uint32_t first_entry;
    size_t begin;  // of its label and tail, in open_bytes_
  };

  void close_deeper_than(size_t depth);
  uint32_t write_row(size_t first_edge);

  std::string last_;
  std::vector<OpenRow> open_rows_;
  std::vector<OpenEdge> open_edges_;
  std::string open_bytes_;
  Output output_;
  uint32_t entries_ = 0;
  uint32_t rows_ = 1;
  uint32_t edges_ = 0;
  uint32_t tail_bytes_ = 0;
};

}  // namespace ec
