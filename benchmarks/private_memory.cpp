// The most private memory of a native process that types enough to fill the token tree. For Linux.
//
//     private_memory BUNDLE LIBONNXRUNTIME TEXT_FILE
#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "api/session/composer.h"

namespace {

constexpr size_t kMailBytes = 1500;
constexpr size_t kOpenDrafts = 4;

double status_mib(const std::string& key) {
  std::ifstream status("/proc/self/status");
  double kib = 0;
  for (std::string word; status >> word;) {
    if (word == key) status >> kib;
  }
  return kib / 1024;
}

void measure(const ec::ModelOptions& options, std::string_view text) {
  const ec::Composer composer(options);
  std::vector<std::unique_ptr<ec::Draft>> drafts(kOpenDrafts);
  double peak = 0;
  size_t tokens = 0;
  for (size_t mail = 0; (mail + 2) * kMailBytes <= text.size(); ++mail) {
    auto& draft = drafts[mail % kOpenDrafts] = std::make_unique<ec::Draft>(composer);
    draft->set_context({"Re: News", text.substr(mail * kMailBytes, kMailBytes), "Ada"});
    for (size_t size = 0; size < kMailBytes; ++size) {
      draft->ask({text.substr((mail + 1) * kMailBytes, size), {}, {}, {}});
      peak = std::max(peak, status_mib("RssAnon:"));
    }
    tokens += draft->stats().tokens_computed;
  }
  std::cout << peak << " MiB private at most, " << status_mib("VmHWM:") << " MiB in all, after "
            << tokens << " tokens\n";
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 4) throw std::runtime_error("usage: private_memory BUNDLE LIBONNXRUNTIME TEXT_FILE");
  ec::ModelOptions options;
  options.bundle = std::filesystem::path(arguments[1]);
  options.executor.library = arguments[2];
  std::ifstream file(arguments[3]);
  measure(options, std::string(std::istreambuf_iterator<char>(file), {}));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
