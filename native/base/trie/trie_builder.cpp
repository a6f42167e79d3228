#include "base/trie/trie_builder.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ec {
namespace {

uint32_t grow(uint32_t& count, size_t more) {
  if (more >= UINT32_MAX - count) throw std::length_error("the trie is too large");
  return count += static_cast<uint32_t>(more);
}

}  // namespace

TrieBuilder::TrieBuilder() : open_rows_{{0, 0, 0}} { output_.row_ends.push_back(0); }

void TrieBuilder::add(std::string_view entry) {
  const auto shared = static_cast<size_t>(std::ranges::mismatch(entry, last_).in1 - entry.begin());
  close_deeper_than(shared);
  if (entry.size() > shared) open_rows_.push_back({entry.size(), entries_, open_edges_.size()});
  last_ = entry;
  grow(entries_, 1);
}

void TrieBuilder::finish() {
  close_deeper_than(0);
  write_row(0);
}

TrieBuilder::Output TrieBuilder::take() { return std::exchange(output_, {}); }

void TrieBuilder::close_deeper_than(size_t depth) {
  while (open_rows_.back().depth > depth) {
    const OpenRow closed = open_rows_.back();
    open_rows_.pop_back();
    const uint32_t row = closed.first_edge == open_edges_.size() ? 0 : write_row(closed.first_edge);
    // The next entry leaves in the middle of an edge, which makes a branch point there.
    if (open_rows_.back().depth < depth) {
      open_rows_.push_back({depth, closed.first_entry, open_edges_.size()});
    }
    const size_t from = open_rows_.back().depth;
    open_edges_.push_back({row, closed.first_entry, open_bytes_.size()});
    open_bytes_.append(last_, from, closed.depth - from);
  }
}

uint32_t TrieBuilder::write_row(size_t first_edge) {
  for (size_t at = first_edge; at < open_edges_.size(); ++at) {
    const OpenEdge& edge = open_edges_[at];
    const size_t end = at + 1 < open_edges_.size() ? open_edges_[at + 1].begin : open_bytes_.size();
    const size_t tail_size = end - edge.begin - 1;
    output_.labels.push_back(static_cast<uint8_t>(open_bytes_[edge.begin]));
    output_.tails.append(open_bytes_, edge.begin + 1, tail_size);
    output_.edges.push_back({edge.row, edge.first_entry, grow(tail_bytes_, tail_size)});
  }
  output_.row_ends.push_back(grow(edges_, open_edges_.size() - first_edge));
  if (first_edge < open_edges_.size()) open_bytes_.resize(open_edges_[first_edge].begin);
  open_edges_.resize(first_edge);
  return grow(rows_, 1) - 1;
}

}  // namespace ec
