#include "api/wasm/values.h"

#include <array>

#include "api/session/source_names.h"

namespace ec::wasm {
namespace {

template <class List, class Convert>
val array_of(const List& list, const Convert& convert) {
  const val array = val::array();
  for (const auto& item : list) array.call<void>("push", convert(item));
  return array;
}

std::optional<Suggestion> suggestion_of(const val& given) {
  if (given.isNull()) return std::nullopt;
  Suggestion suggestion;
  suggestion.text = text_of(given, "text");
  suggestion.fragment = text_of(given, "fragment");
  suggestion.replaced = text_of(given, "replaced");
  suggestion.replaced_after = text_of(given, "replacedAfter");
  suggestion.source = source_named(text_of(given, "source"));
  suggestion.sure = given["sure"].as<size_t>();
  for (const val& word : given["words"]) suggestion.words.emplace_back(word.as<std::string>());
  for (const val& one : given["confidences"]) suggestion.confidences.push_back(one.as<double>());
  suggestion.word_ids.resize(suggestion.words.size());  // only the session rejects by them
  return suggestion;
}

template <class T>
std::optional<T> optional_of(const val& value) {
  return value.isUndefined() ? std::nullopt : std::optional(value.as<T>());
}

void set_replaced(val& record, std::string_view replaced, std::string_view replaced_after) {
  const val before = to_js(replaced), after = to_js(replaced_after);
  record.set("replaced", before);
  record.set("replaces", before["length"]);
  record.set("replacedAfter", after);
  record.set("replacesAfter", after["length"]);
}

}  // namespace

val to_js(const Suggestion& suggestion) {
  val record = val::object();
  record.set("text", to_js(suggestion.text));
  record.set("fragment", to_js(suggestion.fragment));
  record.set("words", array_of(suggestion.words, [](const Text& word) { return to_js(word); }));
  record.set("confidences", array_of(suggestion.confidences, [](double one) { return one; }));
  record.set("confidence", suggestion.confidence());
  record.set("sure", suggestion.sure);
  record.set("source", val(name_of(suggestion.source)));
  set_replaced(record, suggestion.replaced, suggestion.replaced_after);
  return record;
}

val to_js(const Suggestions& suggestions) {
  return array_of(suggestions, [](const Suggestion& one) { return to_js(one); });
}

val to_js(const View& view) {
  val record = val::object();
  record.set("ghost", to_js(view.ghost));
  record.set("candidates", to_js(view.candidates));
  record.set("correction", to_js(view.correction));
  record.set("pending", view.is_pending);
  return record;
}

val to_js(const Edit& edit) {
  val record = val::object();
  record.set("text", to_js(edit.text));
  set_replaced(record, edit.replaced, edit.replaced_after);
  return record;
}

val to_js(const Wiped<Mend>& late) {
  return array_of(late, [](const Mend& mend) {
    val record = val::object();
    record.set("replaced", to_js(mend.replaced));
    record.set("text", to_js(mend.text));
    record.set("distance", mend.distance);
    return record;
  });
}

val to_js(const Counts& counts) {
  val record = val::object();
  record.set("mails", counts.mails);
  record.set("picks", counts.picks);
  record.set("entries", counts.entries);
  record.set("corrections", counts.corrections);
  return record;
}

val to_js(const Mails& mails) {
  return array_of(mails, [](const auto& mail) {
    val record = val::object();
    record.set("text", to_js(mail->body));
    record.set("subject", to_js(mail->subject));
    record.set("to", to_js(mail->to));
    return record;
  });
}

val to_js(const OwnEntries& entries) {
  return array_of(entries, [](const OwnEntry& entry) {
    val record = val::object();
    record.set("text", to_js(entry.text));
    record.set("shortcut", entry.shortcut.empty() ? val::null() : to_js(entry.shortcut));
    return record;
  });
}

val to_js(const Fault& fault) {
  constexpr std::array kKinds = {"state",   "input",  "bundle",  "device",
                                 "profile", "memory", "internal"};
  val record = val::object();
  record.set("fault", val(kKinds.at(static_cast<size_t>(fault.kind))));
  record.set("message", to_js(fault.message));
  return record;
}

val proposals_to_js(const Suggestions& proposals) {
  return array_of(proposals, [](const Suggestion& one) {
    val record = val::object();
    record.set("text", to_js(one.text));
    record.set("source", val(name_of(one.source)));
    record.set("confidence", one.confidence());
    record.set("verdict", val(name_of(one.verdict)));
    return record;
  });
}

View view_of(const val& view) {
  View own{.ghost = suggestion_of(view["ghost"]),
           .candidates = {},
           .is_pending = view["pending"].as<bool>(),
           .correction = suggestion_of(view["correction"])};
  for (const val& one : view["candidates"]) own.candidates.push_back(*suggestion_of(one));
  return own;
}

Wiped<Mend> mends_of(const val& late) {
  Wiped<Mend> mends;
  for (const val& one : late) {
    mends.push_back(
        {Text(text_of(one, "replaced")), Text(text_of(one, "text")), one["distance"].as<size_t>()});
  }
  return mends;
}

std::optional<Point> touch_of(const val& touch) {
  if (touch.isNull()) return std::nullopt;
  return Point{touch[0].as<double>(), touch[1].as<double>()};
}

Keyboard keyboard_of(const val& layout) {
  if (layout.isString()) return Keyboard(layout.as<std::string>());
  std::vector<KeyPlace> keys;
  for (const val& one : layout) {
    const auto part = [&](int at) { return one["place"][at].as<double>(); };
    keys.push_back({text_of(one, "key"), {part(0), part(1)}, part(2), part(3)});
  }
  return Keyboard(keys);
}

Goal goal_of(const val& options) {
  const Style style = text_of(options, "style") == "cautious" ? Style::kCautious : Style::kPhrase;
  return suggestion_goal(style, optional_of<double>(options["threshold"]),
                         optional_of<size_t>(options["minChars"]),
                         optional_of<size_t>(options["maxWords"]).value_or(0));
}

SessionOptions session_options_of(const val& options) {
  return {.goal = goal_of(options),
          .candidates = optional_of<size_t>(options["candidates"]).value_or(0),
          .corrects = options["correct"].as<bool>()};
}

}  // namespace ec::wasm
