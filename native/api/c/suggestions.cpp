#include "api/c/suggestions.h"

#include <span>
#include <utility>

#include "api/c/boundary.h"
#include "api/session/source_names.h"
#include "judge/query/limits.h"

namespace ec::c {
namespace {

// The host's pointer is to the base, which is the list's first suggestion. All that the list points
// to lies in these vectors, which wipe it when they are freed.
struct List : ec_suggestion {
  Suggestions suggestions;
  Wiped<Wiped<ec_text>> words;
  Wiped<ec_suggestion> views;
};

}  // namespace

ec_suggestion* hand_out(Suggestions suggestions) {
  if (suggestions.empty()) return nullptr;
  auto list = std::make_unique<List>();
  list->suggestions = std::move(suggestions);
  const size_t count = list->suggestions.size();
  list->words.resize(count);
  list->views.resize(count);
  for (size_t i = 0; i < count; ++i) {
    const Suggestion& suggestion = list->suggestions[i];
    for (const Text& word : suggestion.words) list->words[i].push_back(text_of(word));
    list->views[i] = {.struct_size = sizeof(ec_suggestion),
                      .next = i + 1 < count ? &list->views[i + 1] : nullptr,
                      .text = text_of(suggestion.text),
                      .fragment = text_of(suggestion.fragment),
                      .words = list->words[i].data(),
                      .word_keys = suggestion.word_ids.data(),
                      .word_count = suggestion.words.size(),
                      .confidence = suggestion.confidence(),
                      .confidences = suggestion.confidences.data(),
                      .sure = suggestion.sure,
                      .replaces = suggestion.replaced.size(),
                      .replaced = text_of(suggestion.replaced),
                      .source = text_of(name_of(suggestion.source)),
                      .verdict = text_of(name_of(suggestion.verdict)),
                      .replaces_after = suggestion.replaced_after.size(),
                      .replaced_after = text_of(suggestion.replaced_after)};
  }
  static_cast<ec_suggestion&>(*list) = list->views.front();
  return list.release();
}

Suggestion read_suggestion(const ec_suggestion* given) {
  const size_t size = declared_size(&required(given, "The suggestion"), "The suggestion");
  ec_suggestion fields{};
  std::memcpy(&fields, static_cast<const void*>(given), std::min(size, sizeof fields));
  const size_t count = fields.word_count;
  if (count == 0 || count > kTypedBytes || fields.words == nullptr || fields.word_keys == nullptr ||
      fields.confidences == nullptr) {
    refuse("The suggestion", "lacks its words, keys or confidences. Pass one that a draft gave.");
  }
  Suggestion suggestion{.text = Text(view(fields.text, "The suggestion")),
                        .fragment = Text(view(fields.fragment, "The fragment")),
                        .words = {},
                        .confidences = {fields.confidences, fields.confidences + count},
                        .sure = fields.sure,
                        .word_ids = {fields.word_keys, fields.word_keys + count},
                        .replaced = Text(view(fields.replaced, "The replaced text"))};
  suggestion.replaced_after = view(fields.replaced_after, "The replaced text");
  if (fields.source.size > 0) suggestion.source = source_named(view(fields.source, "The source"));
  for (const ec_text word : std::span(fields.words, count)) {
    suggestion.words.emplace_back(view(word, "A word"));
  }
  return suggestion;
}

}  // namespace ec::c

using namespace ec::c;

ec_status ec_suggestion_remainder(const ec_suggestion* suggestion, ec_text typed,
                                  ec_suggestion** rest) {
  return guarded([&] {
    ec_suggestion*& out = result(rest);
    if (const auto left = remainder_of(read_suggestion(suggestion), view(typed, "typed"))) {
      out = hand_out(ec::Suggestions{*left});
    }
  });
}

void ec_suggestion_free(ec_suggestion* suggestion) { delete static_cast<List*>(suggestion); }
