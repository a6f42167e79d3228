// Starts the module of simd128_relaxed.cpp on this one's memory.
#include <emscripten/em_js.h>

#include <iterator>

#include "engine/kernels/simd128_products.h"

// Writes the addresses of the products that this engine can run, and leaves the others.
// clang-format off
EM_JS_DEPS(ec_relaxed, "$addFunction");
EM_JS(void, start_relaxed, (const void* bytes, size_t size, void* stack, void* bytes_product,
                            void* nibble_product), {
  const code = HEAPU8.subarray(bytes, bytes + size);
  if (!WebAssembly.validate(code)) return;
  const env = {
    memory: wasmMemory,
    __stack_pointer: new WebAssembly.Global({value: "i32", mutable: true}, stack)
  };
  const made = new WebAssembly.Instance(new WebAssembly.Module(code), {env}).exports;
  if (made.has_dot()) HEAPU32[bytes_product >> 2] = addFunction(made.multiply_panel);
  HEAPU32[nibble_product >> 2] = addFunction(made.multiply_nibble_panel);
});
// clang-format on

namespace ec {

const Kernels* relaxed_kernels() {
  static constexpr uint8_t kModule[] = {
#embed "simd128_relaxed.wasm"
  };
  // Its deepest call holds a block of totals.
  alignas(16) static uint8_t stack[4 * simd128::kBlockRows * sizeof(simd128::Totals)];
  static const Kernels set = [] {
    Kernels own = kSimd128Kernels;
    own.name = "relaxed";
    start_relaxed(kModule, sizeof kModule, std::end(stack), &own.multiply_panel,
                  &own.multiply_nibble_panel);
    return own;
  }();
  return set.multiply_nibble_panel == kSimd128Kernels.multiply_nibble_panel ? nullptr : &set;
}

}  // namespace ec
