#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/platform.h"
#include "base/text/tokenizer.h"
#include "engine/bundle/manifest.h"

namespace ec {

// A folder or one file; or that file's bytes, inside an open file or in the caller's memory.
using BundleSource = std::variant<std::filesystem::path, FileRange, std::span<const char>>;

// A bundle, mapped, with every file checked against the manifest. Any fault is an Error of
// kind kBundle.
class Bundle {
 public:
  explicit Bundle(const BundleSource& source);

  // Empty unless it was opened by its path.
  const std::filesystem::path& path() const { return path_; }
  const Manifest& manifest() const { return manifest_; }
  const Shape& shape() const { return manifest_.shape; }

  bool has_table(std::string_view name) const { return manifest_.tables.contains(name); }

  // A table, checked for its type, its place in the file and, if given, its number of values.
  template <class T>
  std::span<const T> table(std::string_view name, std::optional<size_t> count = {}) const {
    const std::string_view bytes = table_bytes(name, type_name<T>(), sizeof(T), count);
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  // It refers to the mapped tables.
  Tokenizer read_tokenizer() const;

  // For an executor that maps the weights itself: their pages would count twice.
  void release_weights() const;

  // `fault` continues a sentence: "vocab.bin in PATH is missing".
  [[noreturn]] void reject(std::string_view part, std::string_view fault) const;

 private:
  template <class T>
  static std::string_view type_name() {
    if constexpr (std::is_same_v<T, float>) return "float32";
    if constexpr (std::is_same_v<T, int8_t>) return "int8";
    return sizeof(T) == 1 ? "uint8" : sizeof(T) == 2 ? "uint16" : "uint32";
  }

  void read_folder();
  void read_single_file(std::string_view bytes);
  void read_manifest(std::string_view bytes);
  std::string place() const;
  MappedFile map(const std::string& name) const;
  void check(const std::string& name, std::string_view bytes) const;
  std::string_view table_bytes(std::string_view name, std::string_view type, size_t value_size,
                               std::optional<size_t> count) const;

  std::filesystem::path path_;
  Manifest manifest_;
  std::vector<MappedFile> mappings_;
  std::map<std::string, std::string_view> files_;  // at least those that hold tables
};

}  // namespace ec
