#include "backend/standard_backend.h"

#include <algorithm>

namespace ec {

StandardBackend::StandardBackend(const ort::Runtime& runtime, const Bundle& bundle, size_t threads)
    : runtime_(runtime),
      shape_(bundle.shape()),
      pool_(shape_),
      buffer_(shape_.layers * shape_.kv_width() * shape_.positions * sizeof(float)),
      session_(runtime, bundle.folder() / bundle.manifest().standard_graph, threads) {
  const size_t width = shape_.kv_width(), size = width / 2 * shape_.positions;
  const auto first = bundle.table<float>("first_kv", shape_.layers * width);
  const std::vector<int64_t> cache_shape = {1, static_cast<int64_t>(shape_.kv_heads),
                                            static_cast<int64_t>(shape_.positions),
                                            static_cast<int64_t>(shape_.head_size)};
  for (size_t layer = 0; layer < shape_.layers; ++layer) {
    std::copy_n(&first[layer * width], width, pool_.at(layer, 0));
    for (const char* part : {".key", ".value"}) {
      past_names_.push_back("past." + std::to_string(layer) + part);
      present_names_.push_back("present." + std::to_string(layer) + part);
      const float* cache = static_cast<float*>(buffer_.data()) + caches_.size() * size;
      caches_.push_back(runtime.tensor({cache, size}, cache_shape));
    }
  }
}

template <class Visit>
void StandardBackend::for_each_head(size_t position, Slot slot, Visit visit) {
  float* linear = static_cast<float*>(buffer_.data()) + position * shape_.head_size;
  for (size_t layer = 0; layer < shape_.layers; ++layer) {
    for (size_t at = 0; at < shape_.kv_width(); at += shape_.head_size) {
      visit(linear, pool_.at(layer, slot) + at);
      linear += shape_.positions * shape_.head_size;
    }
  }
}

void StandardBackend::wipe_buffer(size_t begin, size_t end) {
  for_each_head(begin, 0, [&](float* linear, float*) {
    wipe(linear, (end - begin) * shape_.head_size * sizeof(float));
  });
}

void StandardBackend::wipe_slot(Slot slot) {
  pool_.wipe_slot(slot);
  const auto position = static_cast<size_t>(std::ranges::find(resident_, slot) - resident_.begin());
  wipe_buffer(position, resident_.size());
  resident_.resize(position);
}

bool StandardBackend::run(const Pass& pass, std::span<float> hidden) {
  const auto& paths = pass.paths;
  for (size_t begin = 0, end = 1; begin < paths.size() && !pass.is_stopped(); begin = end++) {
    while (end < paths.size() && paths[end].end()[-2] == paths[end - 1].back()) ++end;
    const size_t first = begin * shape_.hidden, size = (end - begin) * shape_.hidden;
    run_chain(paths[end - 1], std::span(pass.embeddings).subspan(first, size),
              hidden.subspan(first, size));
  }
  return !pass.is_stopped();
}

void StandardBackend::run_chain(const std::vector<Slot>& path, std::span<const float> embeddings,
                                std::span<float> hidden) {
  const size_t past = path.size() - embeddings.size() / shape_.hidden;
  const auto shared = std::ranges::mismatch(resident_, std::span(path).first(past)).in1;
  const auto kept = static_cast<size_t>(shared - resident_.begin());
  // Shortened first: a run that fails may leave rows half written.
  wipe_buffer(kept, resident_.size());
  resident_.resize(kept);
  for (size_t position = kept; position < past; ++position) {
    for_each_head(position, path[position], [&](float* linear, const float* pooled) {
      std::copy_n(pooled, shape_.head_size, linear);
    });
  }

  // Attention rounds a lone token differently from one in a chain, so it is given company.
  const size_t rows = std::max<size_t>(path.size() - past, 2);
  Wiped<float> input(embeddings.begin(), embeddings.end()), output(rows * shape_.hidden);
  input.resize(output.size());
  const auto length = static_cast<int32_t>(past + rows), last_position = length - 1;
  const std::vector<int64_t> shape = {1, static_cast<int64_t>(rows),
                                      static_cast<int64_t>(shape_.hidden)};
  const ort::Owned<OrtValue> tensors[] = {runtime_.tensor(input, shape),
                                          runtime_.tensor(last_position), runtime_.tensor(length),
                                          runtime_.tensor(output, shape)};
  std::vector<ort::Session::Binding> inputs = {{"embeddings", tensors[0].get()},
                                               {"last_position", tensors[1].get()},
                                               {"length", tensors[2].get()}};
  std::vector<ort::Session::Binding> outputs = {{"hidden", tensors[3].get()}};
  for (size_t i = 0; i < caches_.size(); ++i) {
    inputs.push_back({past_names_[i].c_str(), caches_[i].get()});
    outputs.push_back({present_names_[i].c_str(), caches_[i].get()});
  }
  session_.run(inputs, outputs);

  std::copy_n(output.begin(), hidden.size(), hidden.begin());
  for (size_t position = past; position < path.size(); ++position) {
    for_each_head(position, path[position], [&](const float* linear, float* pooled) {
      std::copy_n(linear, shape_.head_size, pooled);
    });
  }
  wipe_buffer(path.size(), past + rows);
  resident_ = path;
}

}  // namespace ec
