#include "bundle/bundle.h"

#include <algorithm>
#include <cmath>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace ec {
namespace {

constexpr const char* kManifestName = "manifest.json";
constexpr size_t kLongestToken = 1024;

}  // namespace

Bundle::Bundle(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder_, ignored)) {
    throw Error(ErrorKind::kBundle,
                "There is no bundle folder at " + printable(folder_) +
                    ". Check the path, or make one with `edge-compose export`.");
  }
  try {
    manifest_ = parse_manifest(map(kManifestName).bytes());
  } catch (const NewerFormat& fault) {
    throw Error(ErrorKind::kBundle, "The bundle in " + printable(folder_) + " " + fault.what() +
                                        ". Upgrade edge_compose, or export the bundle again.");
  } catch (const ManifestFault& fault) {
    reject(kManifestName, fault.what());
  }
  for (const auto& entry : manifest_.files) {
    const std::string& name = entry.first;
    MappedFile file = map(name);
    check(name, file.bytes());
    // ONNX Runtime maps the other files itself.
    const auto is_in_file = [&](const auto& table) { return table.second.file == name; };
    if (std::ranges::any_of(manifest_.tables, is_in_file)) {
      table_files_.emplace(name, std::move(file));
    }
  }
}

void Bundle::reject(std::string_view part, std::string_view fault) const {
  throw Error(ErrorKind::kBundle, std::string(part) + " in " + printable(folder_) + " " +
                                      std::string(fault) + ". Copy or export the bundle again.");
}

MappedFile Bundle::map(const std::string& name) const {
  try {
    return MappedFile(folder_ / name);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) reject(name, "is missing");
    reject(name, "cannot be read (" + error.code().message() + ")");
  }
}

void Bundle::check(const std::string& name, std::string_view bytes) const {
  const Manifest::File& expected = manifest_.files.at(name);
  if (bytes.size() != expected.size) {
    const size_t gap =
        std::max(bytes.size(), expected.size) - std::min(bytes.size(), expected.size);
    reject(name, "is " + std::to_string(gap) + " bytes " +
                     (bytes.size() < expected.size ? "shorter" : "longer") +
                     " than its manifest says");
  }
  if (checksum_of(bytes) != expected.checksum) reject(name, "does not match its checksum");
}

std::string_view Bundle::table_bytes(std::string_view name, std::string_view type,
                                     size_t value_size, std::optional<size_t> count) const {
  const std::string part = "The table " + std::string(name);
  const auto found = manifest_.tables.find(name);
  if (found == manifest_.tables.end()) reject(part, "is missing");
  const Manifest::Table& table = found->second;
  if (table.type != type || table.count != count.value_or(table.count)) {
    reject(part, "has the wrong type or size");
  }
  const std::string_view file = table_files_.at(table.file).bytes();
  if (table.offset % value_size != 0 || table.offset > file.size() ||
      table.count > (file.size() - table.offset) / value_size) {
    reject(part, "lies outside its file");
  }
  const std::string_view bytes = file.substr(table.offset, table.count * value_size);
  if (type == type_name<float>()) {
    const std::span values(reinterpret_cast<const float*>(bytes.data()), table.count);
    const auto is_sane = [](float value) { return std::abs(value) < 1e9F; };
    if (!std::ranges::all_of(values, is_sane)) reject(part, "holds a number out of range");
  }
  return bytes;
}

Tokenizer Bundle::read_tokenizer() const {
  const auto bytes = table<char>("token_bytes");
  const auto offsets = table<uint32_t>("token_offsets", shape().tokens + 1);
  std::vector<std::string_view> pieces;
  pieces.reserve(shape().tokens);
  for (size_t token = 0; token < shape().tokens; ++token) {
    const size_t begin = offsets[token], end = offsets[token + 1];
    if (begin > end || end > bytes.size() || end - begin > kLongestToken) {
      reject("The table token_offsets", "points outside token_bytes");
    }
    pieces.emplace_back(bytes.data() + begin, end - begin);
  }
  return {std::move(pieces), table<uint32_t>("merges"), manifest_.split_digits};
}

}  // namespace ec
