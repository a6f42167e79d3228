// The most that one thread of an x86 processor can read and multiply. passes.py compiles and loads
// it.
#include <immintrin.h>

#include <cstddef>
#include <cstdint>

// Reads `size` bytes at several `places` at once. Which number is best depends on the processor.
extern "C" void read_bytes(const char* bytes, size_t size, size_t places) {
  constexpr size_t kLine = 64, kStep = 4 * kLine, kAhead = 8192;
  const size_t share = size / places / kStep * kStep;
  for (size_t first = 0; first < share; first += kStep) {
    for (size_t place = 0; place < places; ++place) {
      const char* from = bytes + place * share + first;
      for (size_t at = 0; at < kStep; at += kLine) {
        _mm_prefetch(from + at + kAhead / places, _MM_HINT_T0);
        static_cast<void>(*static_cast<const volatile char*>(from + at));
      }
    }
  }
}

// Each repeats a set's instruction for multiplying bytes, on registers that do not wait for each
// other, until it has made `products` of them.
#define EC_DEFINE_PEAK(name, bytes, instruction)                                                  \
  extern "C" void name(uint64_t products) {                                                       \
    for (uint64_t done = 0; done < products; done += uint64_t{12} * (bytes)) {                    \
      __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11\n" instruction "\\n\n.endr" : : : "cc"); \
    }                                                                                             \
    __asm__ volatile("vzeroupper");                                                               \
  }

EC_DEFINE_PEAK(avx2, 32, "vpmaddubsw %%ymm14, %%ymm15, %%ymm")
EC_DEFINE_PEAK(avx_vnni, 32, "%{vex%} vpdpbusd %%ymm14, %%ymm15, %%ymm")
EC_DEFINE_PEAK(avx512, 64, "vpdpbusd %%zmm14, %%zmm15, %%zmm")
