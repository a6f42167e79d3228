#include "judge/policy/word_patterns.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ec {
namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find(separator));
    if (part.find_first_not_of(' ') != part.npos) parts.push_back(part);
    text.remove_prefix(std::min(text.size(), part.size() + 1));
  }
  return parts;
}

}  // namespace

WordPatterns::WordPatterns(std::span<const std::string> lines) {
  add_class("@word");
  Class owner = add_class("@pause");
  for (const std::string_view line : lines) {
    if (line.ends_with(':')) {
      owner = add_class(line.substr(0, line.size() - 1));
    } else {
      for (const std::string_view member : split(line, ',')) add_member(owner, member);
    }
  }
}

WordPatterns::Class WordPatterns::find(std::string_view name) const {
  const auto found = names_.find(name);
  if (found == names_.end()) throw std::logic_error("no word class " + std::string(name));
  return found->second;
}

WordPatterns::Class WordPatterns::add_class(std::string_view name) {
  if (!names_.emplace(name, sequences_.size()).second) {
    throw std::logic_error("a second word class " + std::string(name));
  }
  sequences_.emplace_back();
  return sequences_.size() - 1;
}

void WordPatterns::add_member(Class owner, std::string_view member) {
  const std::vector<std::string_view> steps = split(member, ' ');
  if (steps.size() == 1 && steps[0].find_first_of("@|?*!~") == member.npos) {
    const std::vector<std::string_view> parts = split(steps[0], '/');
    for (size_t at = 0; at < parts.size(); ++at) {
      classes_of_word_[std::string(parts[0]).append(at > 0 ? parts[at] : "")].push_back(owner);
    }
    return;
  }
  Sequence sequence;
  for (const std::string_view step : steps) sequence.push_back(read_step(step));
  sequences_[owner].push_back(std::move(sequence));
}

WordPatterns::Step WordPatterns::read_step(std::string_view step) {
  char mode = 0;
  if (step.starts_with('!') || step.starts_with('~')) {
    mode = step.front();
    step.remove_prefix(1);
  } else if (step.ends_with('?') || step.ends_with('*')) {
    mode = step.back();
    step.remove_suffix(1);
  }
  const std::vector<std::string_view> choices = split(step, '|');
  if (names_.contains(step) || (choices.size() == 1 && step.starts_with('@'))) {
    return {find(step), mode};
  }
  // A word or a choice is a class whose name is its own spelling.
  const Class own = add_class(step);
  for (const std::string_view choice : choices) add_member(own, choice);
  return {own, mode};
}

WordPatterns::Sentence::Sentence(const WordPatterns& patterns,
                                 std::span<const std::string_view> words)
    : patterns_(patterns), single_words_(patterns.sequences_.size()) {
  for (size_t at = 0; at < words.size(); ++at) {
    const Places place = Places{1} << at;
    single_words_[words[at].empty() ? kPause : kAnyWord] |= place;
    const auto known = patterns.classes_of_word_.find(words[at]);
    if (known == patterns.classes_of_word_.end()) continue;
    for (const Class owner : known->second) single_words_[owner] |= place;
  }
}

WordPatterns::Places WordPatterns::Sentence::ends(Class wanted, Places starts) const {
  Places all = (starts & single_words_[wanted]) << 1U;
  for (const Sequence& sequence : patterns_.sequences_[wanted]) {
    Places places = starts;
    for (auto step = sequence.begin(); places != 0 && step != sequence.end(); ++step) {
      places = after(step->wanted, step->mode, places);
    }
    all |= places;
  }
  return all;
}

WordPatterns::Places WordPatterns::Sentence::after(Class wanted, char mode, Places starts) const {
  switch (mode) {
    case '?':
      return starts | ends(wanted, starts);
    case '*':
      for (Places added = starts; added != 0; starts |= added) {
        added = ends(wanted, added) & ~starts;
      }
      return starts;
    case '~':
      return starts & ~ends(wanted, ~Places{0});
    case '!':
      for (Places rest = starts; rest != 0; rest &= rest - 1) {
        const Places first = rest & ~(rest - 1);
        if (ends(wanted, first) != 0) starts &= ~first;
      }
      return starts;
    default:
      return ends(wanted, starts);
  }
}

}  // namespace ec
