#include "language/words/word_list.h"

#include <algorithm>
#include <stdexcept>

#include "base/text/normalise.h"

namespace ec {
namespace {

struct WordFile {
  std::string_view name;
  std::string_view content;
};

constexpr WordFile kWordFiles[] = {
#include "word_files.inc"
};

}  // namespace

std::vector<std::string> built_in_words(std::string_view name) {
  const auto* file = std::ranges::find(kWordFiles, name, &WordFile::name);
  if (file == std::end(kWordFiles)) throw std::logic_error("no word list " + std::string(name));
  std::vector<std::string> words;
  for (std::string_view rest = file->content; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    if (!line.empty() && line.front() != '#') words.emplace_back(line);
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  return words;
}

std::vector<std::string> built_in_section(std::string_view name, std::string_view section) {
  std::vector<std::string> words = built_in_words(name);
  const auto title = std::ranges::find(words, std::string("[").append(section) + "]");
  if (title == words.end()) throw std::logic_error("no section " + std::string(section));
  const auto is_title = [](const std::string& line) {
    return line.starts_with('[') && line.ends_with(']');
  };
  return {title + 1, std::find_if(title + 1, words.end(), is_title)};
}

ByteTrie word_trie(std::span<const std::string> words) {
  std::vector<Text> folded;
  folded.reserve(words.size());
  for (const std::string& word : words) folded.push_back(fold_case(normalise(word)));
  std::vector<std::string_view> entries(folded.begin(), folded.end());
  std::ranges::sort(entries);
  return ByteTrie(entries);
}

}  // namespace ec
