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

#include "base/platform.h"
#include "bundle/manifest.h"
#include "text/tokenizer.h"

namespace ec {

// A bundle folder, mapped, with every file checked against the manifest. Any fault is an Error of
// kind kBundle.
class Bundle {
 public:
  explicit Bundle(std::filesystem::path folder);

  const std::filesystem::path& folder() const { return folder_; }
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

  // `fault` continues a sentence: "vocab.bin in FOLDER is missing".
  [[noreturn]] void reject(std::string_view part, std::string_view fault) const;

 private:
  template <class T>
  static std::string_view type_name() {
    if constexpr (std::is_same_v<T, float>) return "float32";
    if constexpr (std::is_same_v<T, int8_t>) return "int8";
    return sizeof(T) == 1 ? "uint8" : sizeof(T) == 2 ? "uint16" : "uint32";
  }

  MappedFile map(const std::string& name) const;
  void check(const std::string& name, std::string_view bytes) const;
  std::string_view table_bytes(std::string_view name, std::string_view type, size_t value_size,
                               std::optional<size_t> count) const;

  std::filesystem::path folder_;
  Manifest manifest_;
  std::map<std::string, MappedFile> table_files_;
};

}  // namespace ec
