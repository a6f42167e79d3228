#pragma once

#include <string>
#include <vector>

#include "backend/backend.h"
#include "backend/ort.h"
#include "backend/slot_pool.h"

namespace ec {

// The graph of ONNX Runtime's own operators. Its attention wants one path in a linear buffer, so
// a pass is run chain by chain, and slots are copied in where the path has changed.
class StandardBackend final : public Backend {
 public:
  StandardBackend(const ort::Runtime& runtime, const Bundle& bundle, size_t threads);

  bool run(const Pass& pass, std::span<float> hidden) override;
  void wipe_slot(Slot slot) override;
  void release_memory() override { pool_.release_all_but_first(); }

 private:
  void run_chain(const std::vector<Slot>& path, std::span<const float> embeddings,
                 std::span<float> hidden);
  // Calls visit(place in the buffer, place in the pool) for each head's keys and values.
  template <class Visit>
  void for_each_head(size_t position, Slot slot, Visit visit);
  void wipe_buffer(size_t begin, size_t end);

  const ort::Runtime& runtime_;
  Shape shape_;
  SlotPool<float> pool_;
  Pages buffer_;                // [layer][key or value][kv head][position][head size]
  std::vector<Slot> resident_;  // the slot at each position of the buffer
  std::vector<std::string> past_names_;
  std::vector<std::string> present_names_;
  std::vector<ort::Owned<OrtValue>> caches_;
  ort::Session session_;
};

}  // namespace ec
