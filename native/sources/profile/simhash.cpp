#include "sources/profile/simhash.h"

#include <algorithm>
#include <utility>

#include "base/text/units.h"

namespace ec {

SimHash simhash_of(std::span<const int16_t> state) {
  SimHash hash(simhash_words(state.size()));
  for (size_t at = 0; at < state.size(); ++at)
    hash[at / 64] |= uint64_t{state[at] > 0} << (at % 64);
  return hash;
}

std::string_view Passage::unit_at(size_t token) const {
  const std::string_view body = mail->body;
  return body.substr(offsets[token], unit_end(body, offsets[token]) - offsets[token]);
}

Passage read_passage(const Tokenizer& tokenizer, std::shared_ptr<const Mail> mail) {
  Passage passage;
  passage.mail = std::move(mail);
  const std::string_view body = passage.mail->body;
  passage.tokens = tokenizer.encode(body);
  size_t offset = 0, unit = 0;
  for (const Token token : passage.tokens) {
    while (unit < offset) unit = unit_end(body, unit);
    passage.offsets.push_back(static_cast<uint32_t>(offset));
    passage.starts_unit.push_back(unit == offset ? 1 : 0);
    offset += tokenizer.pieces()[token].size();
  }
  return passage;
}

Wiped<Neighbour> nearest(const Kernels& kernels, const Passages& passages, const SimHash& hash,
                         size_t width, size_t count, bool at_unit_starts) {
  Wiped<Neighbour> found;
  Wiped<uint32_t> distances;
  const double per_bit = 2.0 / static_cast<double>(width);
  double least = -2;
  for (const auto& passage : passages) {
    const size_t size = passage->tokens.size();
    distances.resize(std::max(distances.size(), size));
    kernels.distances(passage->hashes.data(), hash.size(), size, hash.data(), distances.data());
    for (size_t token = 0; token < size; ++token) {
      const double similarity = 1 - per_bit * distances[token];
      if (similarity <= least || (at_unit_starts && passage->starts_unit[token] == 0)) continue;
      found.insert(
          std::ranges::upper_bound(found, similarity, std::greater(), &Neighbour::similarity),
          {passage.get(), token, similarity});
      if (found.size() > count) found.pop_back();
      if (found.size() == count) least = found.back().similarity;
    }
  }
  return found;
}

}  // namespace ec
