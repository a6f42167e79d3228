// The input is a list of edits to the fixture. Checksums are then made right again: otherwise
// they would stop every input before it reached a table.
#include <fuzzer/FuzzedDataProvider.h>

#include <fstream>
#include <map>
#include <string>

#include "base/error.h"
#include "engine/kernels/dispatch.h"
#include "engine/model/head.h"
#include "fuzzing.h"
#include "judge/query/prompt.h"
#include "scratch.h"
#include "sources/mail/context.h"

namespace ec {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;
constexpr const char* kManifest = "manifest.json";

struct Workshop : Scratch {
  Workshop() {
    fs::copy(EC_FIXTURE, folder);
    for (const char* name : {kManifest, "tokenizer.bin", "vocab.bin"}) {
      sound[name] = MappedFile(folder / name).bytes();
    }
  }

  Files sound;
};

void replace(std::string& text, const std::string& old, const std::string& fresh) {
  if (const size_t at = text.find(old); at != std::string::npos)
    text.replace(at, old.size(), fresh);
}

void edit(std::string& bytes, bool is_text, FuzzedDataProvider& edits) {
  size_t at = edits.ConsumeIntegralInRange<size_t>(0, bytes.size());
  if (is_text && edits.ConsumeBool()) {  // another number, which keeps it valid JSON
    at = std::min(bytes.find(": ", at), bytes.size() - std::min<size_t>(bytes.size(), 2));
    const std::string number =
        std::to_string(edits.ConsumeIntegral<uint64_t>() >> edits.ConsumeIntegralInRange(0U, 63U));
    bytes.replace(at, bytes.find_first_not_of(": 0123456789.", at) - at, ": " + number);
  } else {
    const std::string patch = edits.ConsumeRandomLengthString(8);
    bytes.replace(at, patch.size(), patch);
  }
}

void use(const Bundle& bundle) {
  const Tokenizer tokenizer = bundle.read_tokenizer();
  const Context context = read_context(tokenizer, bundle.manifest().context_template,
                                       {"Lunch", "Shall we meet?", "Ada"});
  for (const auto mode : {VocabularyMode::kBounded, VocabularyMode::kCertified}) {
    Head head(bundle, tokenizer, *available_kernels().back(), mode);
    std::vector<float> hidden(bundle.shape().hidden);
    for (const Token token : context.tokens) head.table().embed(token, hidden);
    Distribution distribution{head.table().state_of(hidden), {}};
    for (const Cut& cut : read_prompt(tokenizer, head.prefixes(), "Thanks for the meeti").cuts) {
      for (const auto& top : head.scores(distribution, cut.rest).top)
        require(top.token < bundle.shape().tokens);
    }
  }
}

}  // namespace

void fuzz(std::string_view input) {
  static const Workshop workshop;
  Files files = workshop.sound;
  FuzzedDataProvider edits(reinterpret_cast<const uint8_t*>(input.data()), input.size());
  for (int count = 0; count < 6 && edits.remaining_bytes() > 0; ++count) {
    auto& [name, bytes] = *std::next(files.begin(), edits.ConsumeIntegralInRange(0, 2));
    edit(bytes, name == kManifest, edits);
  }

  std::string& manifest = files[kManifest];
  const std::string& sound = workshop.sound.at(kManifest);
  const std::string key = R"("checksum": ")", zeros(16, '0');
  replace(manifest, sound.substr(sound.find(key) + key.size(), zeros.size()), zeros);
  for (const char* name : {"tokenizer.bin", "vocab.bin"}) {
    replace(manifest, checksum_of(workshop.sound.at(name)), checksum_of(files[name]));
  }
  replace(manifest, zeros, checksum_of(manifest));
  for (const auto& [name, bytes] : files) {
    fs::remove(workshop.folder / name);  // truncating would make ext4 write it to disk
    std::ofstream(workshop.folder / name, std::ios::binary) << bytes;
  }

  try {
    use(Bundle(workshop.folder));
  } catch (const Error& error) {
    require(error.kind() == ErrorKind::kBundle && !input.empty());
  }
}

}  // namespace ec
