#include "engine/kernels/dispatch.h"

#include "base/platform.h"

namespace ec {

std::vector<const Kernels*> available_kernels() {
  std::vector<const Kernels*> sets{&kScalarKernels};
  [[maybe_unused]] const CpuFeatures features = cpu_features();
#if defined(EC_X86_KERNELS)
  if (features.avx2) sets.push_back(&kAvx2Kernels);
  if (features.avx_vnni) sets.push_back(&kAvxVnniKernels);
  if (features.avx512_vnni) sets.push_back(&kAvx512Kernels);
#elif defined(EC_ARM_KERNELS)
  sets.push_back(&kNeonKernels);
  if (features.neon_dot) sets.push_back(&kNeonDotKernels);
#elif defined(EC_WASM_KERNELS)
  sets.push_back(&kSimd128Kernels);
  if (const Kernels* relaxed = relaxed_kernels()) sets.push_back(relaxed);
#endif
  return sets;
}

}  // namespace ec
