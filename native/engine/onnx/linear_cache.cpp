#include "engine/onnx/linear_cache.h"

#include <algorithm>

#include "base/wiped.h"

namespace ec {

LinearCache::LinearCache(const ort::Runtime& runtime, const ort::Session& session,
                         const Bundle& bundle, const Kernels& kernels, bool is_half)
    : runtime_(runtime),
      kernels_(kernels),
      type_(is_half ? ort::kHalf : ort::kFloat),
      number_size_(is_half ? sizeof(uint16_t) : sizeof(float)),
      shape_(bundle.shape()),
      allocator_(session.device_allocator()) {
  const size_t count = 2 * shape_.layers, width = shape_.kv_width() / 2;
  const auto first = bundle.table<float>("first_kv", count * width);
  char* memory = nullptr;
  if (!allocator_) memory = static_cast<char*>(pages_.emplace(count * bytes_of(width)).data());
  for (size_t index = 0; index < count; ++index) {
    const size_t groups = shape_.groups[index / 2];
    const std::string name = std::to_string(index / 2) + (index % 2 == 0 ? ".key" : ".value");
    Part part{.past = "past." + name,
              .present = "present." + name,
              .shape = {1, static_cast<int64_t>(groups), static_cast<int64_t>(shape_.positions),
                        static_cast<int64_t>(shape_.head_size)},
              .first = first.subspan(index * width, groups * shape_.head_size),
              .own = {},
              .tensor = {nullptr, runtime.ReleaseValue}};
    if (memory != nullptr) {
      part.own = {memory + index * bytes_of(width), bytes_of(part.first.size())};
      part.tensor = runtime.wrap(part.own.data(), part.own.size(), part.shape, type_);
    } else {
      OrtValue* value = nullptr;
      runtime.check(runtime.CreateTensorAsOrtValue(allocator_.get(), part.shape.data(),
                                                   part.shape.size(), type_, &value));
      part.tensor.reset(value);
    }
    parts_.push_back(std::move(part));
  }
  reset();
}

void LinearCache::reset() {
  std::vector<char> staging(allocator_ ? bytes_of(shape_.kv_width() / 2) : 0);
  for (const Part& part : parts_) {
    const std::span<char> bytes =
        allocator_ ? std::span(staging).first(bytes_of(part.first.size())) : part.own;
    wipe(bytes.data(), bytes.size());
    for (size_t at = 0; at < part.first.size(); at += shape_.head_size) {
      void* head = &bytes[bytes_of(at)];
      if (type_ == ort::kHalf) {
        kernels_.to_half(&part.first[at], shape_.head_size, static_cast<uint16_t*>(head));
      } else {
        std::copy_n(&part.first[at], shape_.head_size, static_cast<float*>(head));
      }
    }
    if (!allocator_) continue;
    const auto source = runtime_.wrap(bytes.data(), bytes.size(), part.shape, type_);
    const OrtValue* from = source.get();
    OrtValue* to = part.tensor.get();  // NOLINT(misc-const-correctness)
    runtime_.check(runtime_.CopyTensors(runtime_.environment(), &from, &to, nullptr, 1));
  }
}

void LinearCache::bind(std::vector<ort::Session::Binding>& inputs,
                       std::vector<ort::Session::Binding>& outputs) const {
  for (const Part& part : parts_) {
    inputs.push_back({part.past.c_str(), part.tensor.get()});
    outputs.push_back({part.present.c_str(), part.tensor.get()});
  }
}

}  // namespace ec
