// Every set of kernels that this processor runs, against the arithmetic written out.
#include <doctest/doctest.h>
#ifdef EC_WASM_KERNELS
#include <emscripten.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "engine/kernels/dispatch.h"

namespace ec {
namespace {

// A third of the values are at the ends of the range, where sums saturate if they can.
template <class Number>
std::vector<Number> numbers(size_t count, double least, double most) {
  static std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::uniform_real_distribution<double> wider(least - (most - least) / 4,
                                               most + (most - least) / 4);
  std::vector<Number> values(count);
  for (Number& value : values) value = static_cast<Number>(std::clamp(wider(random), least, most));
  return values;
}

template <class Test>
void for_each_set(Test test) {
  for (const Kernels* kernels : available_kernels()) {
    INFO(std::string(kernels->name));
    test(*kernels);
  }
}

doctest::Approx near(double value) { return doctest::Approx(value).epsilon(1e-5); }

#ifdef EC_WASM_KERNELS
TEST_CASE("Relaxed SIMD is used wherever the engine has it") {
  // A module with one function, which has one such instruction.
  const bool has_it = emscripten_run_script_int(
      "WebAssembly.validate(Buffer.from('AGFzbQEAAAABBgFgAXsBewMCAQAKCwEJACAAIAD9kgIL', "
      "'base64'))");
  CHECK((std::string(available_kernels().back()->name) == "relaxed") == has_it);
}
#endif

TEST_CASE("distances count the bits that differ") {
  const std::vector<uint64_t> keys = {0, 0, ~uint64_t{0}, 1, 0xF0, uint64_t{1} << 63U};
  const std::vector<uint64_t> query = {0x30, 1};
  for_each_set([&](const Kernels& kernels) {
    std::vector<uint32_t> found(3);
    kernels.distances(keys.data(), 2, 3, query.data(), found.data());
    CHECK(found == std::vector<uint32_t>{3, 62, 4});
  });
}

void check_product(const std::vector<int8_t>& values, const std::vector<int8_t>& panel) {
  const size_t depth = panel.size() / kPanel, count = values.size() / depth;
  const auto scales = numbers<float>(kPanel, 0.5, 2), row_scales = numbers<float>(count, 0.5, 2);
  std::vector<int32_t> sums(count), exact(count * kPanel);
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t row = i / depth, at = i % depth;
    sums[row] += values[i];
    for (size_t column = 0; column < kPanel; ++column) {
      exact[row * kPanel + column] +=
          values[i] * panel[(at / kGroup * kPanel + column) * kGroup + at % kGroup];
    }
  }
  std::vector<float> expected(exact.size());
  for (size_t i = 0; i < exact.size(); ++i) {
    expected[i] = static_cast<float>(exact[i]) * row_scales[i / kPanel] * scales[i % kPanel];
  }
  for_each_set([&](const Kernels& kernels) {
    QuantisedRows rows{values.data(), row_scales.data(), sums.data(), count, depth};
    std::vector<int32_t> arranged(arranged_size(rows));
    if (kernels.arrange != nullptr) kernels.arrange(rows, arranged.data());
    rows.arranged = arranged.data();
    std::vector<float> out(exact.size());
    kernels.multiply_panel(rows, panel.data(), scales.data(), out.data(), kPanel);
    CHECK(out == expected);
  });
}

TEST_CASE("a panel's product is exact for any number of rows and any depth") {
  for (const size_t depth : {64, 128, 192}) {
    auto panel = numbers<int8_t>(kPanel * depth, -127, 127);
    for (size_t at = 0; at < panel.size(); at += 2) {
      panel[at] =
          static_cast<int8_t>(std::clamp(panel[at] + panel[at + 1], -128, 128) - panel[at + 1]);
    }
    for (const size_t count : {1, 2, 3, 4, 5, 6, 7, 11, 13, 19, 27, 72, 73}) {
      for (const double most : {50, 127}) {
        check_product(numbers<int8_t>(count * depth, -most, most), panel);
      }
    }
  }
}

TEST_CASE("a panel's product is exact where every term is as large as it can be") {
  using Pair = std::array<int, 2>;
  const auto repeat = [](Pair pair, size_t size, std::vector<int8_t>& out) {
    for (size_t i = 0; i < size; ++i) out.push_back(static_cast<int8_t>(pair[i % 2]));
  };
  for (const Pair weights : {Pair{127, 1}, Pair{64, 64}, Pair{127, -127}, Pair{-1, -127}}) {
    std::vector<int8_t> panel, values;
    repeat(weights, kPanel * kPanel, panel);
    for (int size = -127; size <= 127; ++size) {
      for (const Pair pair : {Pair{size, size}, Pair{size, -size}}) repeat(pair, kPanel, values);
    }
    check_product(values, panel);
  }
}

// The rows have a gap between them, which must stay as it is.
void check_nibble_product(const std::vector<int8_t>& values, const std::vector<int8_t>& panel) {
  constexpr size_t kStride = kPanel + 3;
  const size_t length = panel.size() / kBlockBytes, depth = length * kNibbleBlock;
  const size_t count = values.size() / depth;
  const auto scales = numbers<float>(kPanel, 0.5, 2), row_scales = numbers<float>(count, 0.5, 2);
  std::vector<float> expected(count * kStride);
  for (size_t i = 0; i < count * kPanel; ++i) {
    const size_t row = i / kPanel, column = i % kPanel;
    int64_t total = 0;
    for (size_t at = 0; at < depth; ++at) {
      const int8_t* block = &panel[at / kNibbleBlock * kBlockBytes];
      const size_t byte = at % kNibbleBlock / 2;
      const auto pair = static_cast<uint8_t>(
          block[kPanel + (byte / kGroup * kPanel + column) * kGroup + byte % kGroup]);
      const int64_t nibble = at % 2 == 0 ? pair % 16 : pair / 16;
      total += (nibble - kNibbleZero) * block[column] * values[row * depth + at];
    }
    expected[row * kStride + column] =
        static_cast<float>(static_cast<int32_t>(total)) * row_scales[row] * scales[column];
  }
  for_each_set([&](const Kernels& kernels) {
    std::vector<RowBlock> blocks(count * length);
    kernels.split_blocks(values.data(), blocks.size(), blocks.data());
    std::vector<float> out(expected.size());
    kernels.multiply_nibble_panel({blocks.data(), row_scales.data(), count, length}, panel.data(),
                                  scales.data(), out.data(), kStride);
    CHECK(out == expected);
  });
}

TEST_CASE("a four-bit panel's product is exact for any number of rows and any depth") {
  for (const size_t length : {2, 6}) {
    const auto panel = numbers<int8_t>(length * kBlockBytes, -128, 127);
    for (const size_t count : {1, 2, 3, 4, 5, 6, 7, 11, 13}) {
      check_nibble_product(numbers<int8_t>(count * length * kNibbleBlock, -127, 127), panel);
    }
  }
}

TEST_CASE("a four-bit panel's product is exact where every term is as large as it can be") {
  // Runs of 1 set the two nibbles of a byte against each other, and runs of 4 AVX2's two sums.
  std::vector<int8_t> values;
  for (const size_t run : {1, 4, 64}) {
    for (const int size : {-127, 127}) {
      for (size_t at = 0; at < 2 * kNibbleBlock; ++at) {
        values.push_back(static_cast<int8_t>(at / run % 2 == 0 ? size : -size));
      }
    }
  }
  for (const uint32_t group : {0U, 0xFFFFFFFFU, 0x0F0F0F0FU, 0x0000FFFFU}) {
    auto panel = numbers<int8_t>(2 * kBlockBytes, -128, 127);
    for (size_t at = 0; at < panel.size(); ++at) {
      if (at % kBlockBytes >= kPanel) panel[at] = static_cast<int8_t>(group >> (at % kGroup * 8));
    }
    check_nibble_product(values, panel);
  }
}

TEST_CASE("multipliers that no export writes make every set wrap alike") {
  constexpr size_t kLength = 600;
  std::vector<int8_t> panel(kLength * kBlockBytes);
  for (size_t at = 0; at < panel.size(); at += kBlockBytes) std::fill_n(&panel[at], kPanel, -128);
  check_nibble_product(std::vector<int8_t>(kLength * kNibbleBlock, 127), panel);
}

TEST_CASE("rows of the head are exact at any width") {
  for (const size_t width : {1, 31, 32, 72, 500}) {
    const auto table = numbers<int8_t>(50 * width, -127, 127);
    const auto query = numbers<int16_t>(width, -32000, 32000);
    const auto rows = numbers<uint32_t>(40, 0, 49);
    for_each_set([&](const Kernels& kernels) {
      std::vector<int32_t> out(rows.size());
      kernels.dot_rows(table.data(), width, rows.data(), rows.size(), query.data(), out.data());
      for (size_t i = 0; i < rows.size(); ++i) {
        CHECK(out[i] == std::inner_product(query.begin(), query.end(), &table[rows[i] * width], 0));
      }
    });
  }
}

TEST_CASE("rows of nibbles are exact") {
  constexpr size_t kHalf = 96, kCount = 9;
  const auto rows = numbers<uint8_t>(kCount * kHalf, 0, 255);
  const auto query = numbers<int8_t>(2 * kHalf, -127, 127);
  std::vector<int32_t> expected(kCount);
  for (size_t i = 0; i < rows.size(); ++i) {
    expected[i / kHalf] +=
        rows[i] % 16 * query[i % kHalf] + rows[i] / 16 * query[kHalf + i % kHalf];
  }
  for_each_set([&](const Kernels& kernels) {
    std::vector<int32_t> out(kCount);
    kernels.dot_nibbles(rows.data(), 2 * kHalf, kCount, query.data(), out.data());
    CHECK(out == expected);
  });
}

TEST_CASE("float kernels take any size") {
  for (const size_t size : {1, 7, 16, 33, 150}) {
    const auto a = numbers<float>(size, -9, 5), b = numbers<float>(size, 0, 2);
    for_each_set([&](const Kernels& kernels) {
      std::vector<float> gated(size), powers(size);
      std::vector<int8_t> bytes(size);
      int32_t sum = 0;
      const float scale = kernels.quantise(a.data(), size, bytes.data(), &sum);
      const float total = kernels.exponentiate(a.data(), size, 5, powers.data());
      kernels.gate(a.data(), b.data(), size, gated.data());
      for (size_t i = 0; i < size; ++i) {
        CHECK(std::abs(static_cast<float>(bytes[i]) - a[i] / scale) <= 0.501);
        CHECK(powers[i] / std::exp(a[i] - 5) == near(1));
        CHECK(gated[i] == near(a[i] * b[i] / (1 + std::exp(-a[i]))));
      }
      CHECK(std::max(-std::ranges::min(bytes), +std::ranges::max(bytes)) == 127);
      CHECK(sum == std::accumulate(bytes.begin(), bytes.end(), 0));
      CHECK(total == near(std::accumulate(powers.begin(), powers.end(), 0.0)));
      CHECK(kernels.largest(a.data(), size) == std::ranges::max(a));
      CHECK(kernels.dot(a.data(), b.data(), size) ==
            near(std::inner_product(a.begin(), a.end(), b.begin(), 0.0)));
    });
  }
}

TEST_CASE("the values that can reach a cut are found in order") {
  for (const size_t size : {5, 64, 200}) {
    const auto values = numbers<float>(size, -4, 4), radii = numbers<float>(size, 0, 1);
    for (const float cut : {-9.F, values[3] + 1.5F * radii[3], 4.F, 9.F}) {
      std::vector<uint32_t> expected;
      for (uint32_t i = 0; i < size; ++i) {
        if (values[i] + 1.5F * radii[i] >= cut) expected.push_back(i);
      }
      for_each_set([&](const Kernels& kernels) {
        std::vector<uint32_t> found(size);
        found.resize(
            kernels.find_above(values.data(), radii.data(), size, 1.5F, cut, found.data()));
        CHECK(found == expected);
      });
    }
  }
}

TEST_CASE("adding and rotating round as plain arithmetic does") {
  for (const size_t half : {8, 16, 40}) {
    const auto head = numbers<float>(2 * half, -3, 3);
    const auto cos = numbers<float>(half, -1, 1), sin = numbers<float>(half, -1, 1);
    for_each_set([&](const Kernels& kernels) {
      std::vector<float> out(2 * half);
      kernels.rotate(head.data(), half, 0.3F, cos.data(), sin.data(), out.data());
      kernels.add(cos.data(), half, out.data());
      for (size_t i = 0; i < half; ++i) {
        const float low = head[i] * 0.3F, high = head[half + i] * 0.3F;
        CHECK(out[i] == low * cos[i] - high * sin[i] + cos[i]);
        CHECK(out[half + i] == high * cos[i] + low * sin[i]);
      }
    });
  }
}

TEST_CASE("attention reads the given slots, in half precision") {
  // The size and the number of slots each need whole blocks and a rest.
  constexpr size_t kSize = 80, kHeads = 4, kStride = 2 * kSize;
  const auto cache = numbers<float>(20 * kStride, -1, 1);
  auto queries = numbers<float>(kHeads * kSize, -1, 1);
  const std::vector<uint32_t> slots = {0, 7, 3, 19, 4, 11, 12, 1, 16, 9};
  std::vector<double> expected(queries.size());
  for (size_t head = 0; head < queries.size(); head += kSize) {
    double total = 0;
    for (const uint32_t slot : slots) {
      const float* key = &cache[slot * kStride];
      const double weight = std::exp(std::inner_product(key, key + kSize, &queries[head], 0.0));
      total += weight;
      for (size_t i = 0; i < kSize; ++i) expected[head + i] += weight * key[kSize + i];
    }
    for (size_t i = 0; i < kSize; ++i) expected[head + i] /= total;
  }
  for_each_set([&](const Kernels& kernels) {
    std::vector<uint16_t> halves(cache.size());
    std::vector<float> scores(kHeads * kPanel), out(queries.size());
    kernels.to_half(cache.data(), cache.size(), halves.data());
    kernels.attend({queries.data(), kHeads, kSize, halves.data(), halves.data() + kSize, kStride,
                    slots.data(), slots.size(), scores.data(), out.data()});
    for (size_t i = 0; i < out.size(); ++i) CHECK(std::abs(out[i] - expected[i]) < 2e-3);
  });
}

TEST_CASE("every set gives the scalar set's bits") {
  constexpr size_t kHeads = 4;
  const size_t size = [] {
    size_t chosen = 64;
    SUBCASE("with the usual size of head") {}
    SUBCASE("with another") { chosen = 80; }
    return chosen;
  }();
  const size_t stride = 2 * size;
  for (const size_t count : {1, 7, 16, 33, 128, 150}) {
    auto cache = numbers<float>(count * stride, -3, 3);
    // Subnormal in float16, and the first is just past a tie.
    std::ranges::copy(numbers<float>(size, -6e-5, 6e-5), cache.begin());
    cache[0] = 0x1.000002p-25F;
    const auto queries = numbers<float>(kHeads * size, -1, 1);
    const auto a = numbers<float>(count, -9, 5), b = numbers<float>(count, -2, 2);
    const auto slots = numbers<uint32_t>(count, 0, static_cast<double>(count - 1));
    const auto results = [&](const Kernels& kernels) {
      std::vector<uint16_t> halves(cache.size());
      std::vector<float> own = queries, scores(kHeads * in_whole_panels(count)),
                         out(queries.size() + 2 * count);
      kernels.to_half(cache.data(), cache.size(), halves.data());
      kernels.attend({own.data(), kHeads, size, halves.data(), halves.data() + size, stride,
                      slots.data(), count, scores.data(), &out[2 * count]});
      kernels.gate(a.data(), b.data(), count, &out[count]);
      const float total = kernels.exponentiate(a.data(), count, 5, out.data());
      out.insert(out.end(), {total, kernels.dot(a.data(), b.data(), count)});
      out.insert(out.end(), halves.begin(), halves.end());
      return out;
    };
    const std::vector<float> expected = results(kScalarKernels);
    for_each_set([&](const Kernels& kernels) { CHECK(results(kernels) == expected); });
  }
}

}  // namespace
}  // namespace ec
