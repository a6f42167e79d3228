#include "engine/model/cluster_index.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace ec {
namespace {

constexpr size_t kRank = 64;

}  // namespace

ClusterIndex::ClusterIndex(const Bundle& bundle, const VocabularyTable& table,
                           const Kernels& kernels)
    : table_(table),
      kernels_(kernels),
      probe_scales_(bundle.table<float>("index_probe_scales")),
      probes_(bundle.table<int8_t>("index_probes", probe_scales_.size() * table.width())),
      probe_rows_(probe_scales_.size()) {
  const size_t tokens = bundle.shape().tokens;
  factors_ = bundle.table<int8_t>("index_factors", in_whole_panels(tokens) * kRank);
  factor_scales_ = bundle.table<float>("index_factor_scales", in_whole_panels(tokens));
  clusters_ = bundle.table<uint16_t>("index_clusters", tokens);
  biases_ = bundle.table<float>("index_biases", tokens);
  errors_ = bundle.table<float>("index_errors", tokens);
  if (kRank + std::ranges::max(clusters_) >= probe_scales_.size()) {
    bundle.reject("The table index_clusters", "names a cluster that does not exist");
  }
  std::iota(probe_rows_.begin(), probe_rows_.end(), 0);
}

size_t ClusterIndex::estimate(const State& state, Range range, float* logits) const {
  Wiped<int32_t> products(probe_rows_.size());
  kernels_.dot_rows(probes_.data(), table_.width(), probe_rows_.data(), probe_rows_.size(),
                    state.values.data(), products.data());
  Wiped<float> probed(products.size());
  for (size_t i = 0; i < probed.size(); ++i) {
    probed[i] = static_cast<float>(products[i]) * state.scale * probe_scales_[i];
  }

  std::array<int8_t, kRank> direction{};
  int32_t sum = 0;
  const float scale = kernels_.quantise(probed.data(), kRank, direction.data(), &sum);
  const float* centroids = probed.data() + kRank;
  const float* biases = biases_.data();
  for (size_t first = range.begin / kPanel * kPanel; first < range.end; first += kPanel) {
    kernels_.multiply_panel({direction.data(), &scale, &sum, 1, kRank}, &factors_[first * kRank],
                            &factor_scales_[first], logits + first, 0);
    const size_t end = std::min(first + kPanel, clusters_.size());
    for (size_t token = first; token < end; ++token) {
      logits[token] += centroids[clusters_[token]] + biases[token];
    }
  }
  return probes_.size() + range.size() * (kRank + 3 * sizeof(float) + sizeof(uint16_t));
}

}  // namespace ec
