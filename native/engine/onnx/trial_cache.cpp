#include "engine/onnx/trial_cache.h"

#include <nlohmann/json.hpp>
#include <random>
#include <system_error>

#include "base/platform.h"
#include "engine/bundle/manifest.h"

namespace ec {

using Json = nlohmann::json;

std::optional<Trial> TrialCache::find(const std::string& identity) const {
  if (folder_.empty()) return std::nullopt;
  try {
    std::string text(4096, '\0');
    text.resize(File(folder_ / (checksum_of(identity) + ".json"), File::Mode::kRead)
                    .read(0, text.data(), text.size()));
    const Json json = Json::parse(text);
    Trial trial;
    json.at("cpu_ms").get_to(trial.cpu_ms);
    json.at("fault").get_to(trial.fault);
    if (trial.fault.empty()) trial.measures.pass_ms = json.at("pass_ms").get<double>();
    return trial;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void TrialCache::keep(const std::string& identity, const Trial& trial) const {
  if (folder_.empty()) return;
  const Json json = {{"pass_ms", trial.measures.pass_ms.value_or(0)},
                     {"cpu_ms", trial.cpu_ms},
                     {"fault", trial.fault.substr(0, 500)}};
  const std::string name = checksum_of(identity);
  const std::filesystem::path partial =
      folder_ / (name + "." + std::to_string(std::random_device()()));
  try {
    std::filesystem::create_directories(folder_);
    File(partial, File::Mode::kNew)
        .write(0, json.dump(1, ' ', true, Json::error_handler_t::replace));
    replace_file(partial, folder_ / (name + ".json"));
  } catch (const std::exception&) {
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
  }
}

}  // namespace ec
