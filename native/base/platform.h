// Every call into the operating system. Failures are std::system_error or std::runtime_error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace ec {

struct Unmap {
  size_t size = 0;
  void operator()(void* data) const;
};

class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  std::string_view bytes() const {
    return {static_cast<const char*>(data_.get()), data_.get_deleter().size};
  }

 private:
  std::unique_ptr<void, Unmap> data_;
};

// Zeroed memory that costs nothing until it is written, and is left out of core dumps on Linux.
class Pages {
 public:
  explicit Pages(size_t size);
  void* data() const { return data_.get(); }
  // Hands the whole pages of a range back to the system. The range must hold zeros.
  void release(size_t offset, size_t size);

 private:
  struct Free {
    size_t size;
    void operator()(void* data) const;
  };
  std::unique_ptr<void, Free> data_;
};

// The library stays loaded until the process ends.
void* load_symbol(const std::filesystem::path& library, const char* name);

void set_environment(const char* name, const char* value);

int64_t process_id();

struct CpuFeatures {
  bool avx2 = false;  // with FMA and F16C
  bool avx512_vnni = false;
  bool neon_dot = false;
};
CpuFeatures cpu_features();

inline std::string printable(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace ec
