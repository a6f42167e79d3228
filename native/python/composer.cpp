#include "api/composer.h"

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "python/bindings.h"

namespace ec::python {
namespace {

py::list to_list(const Suggestions& suggestions) {
  py::list list;
  for (const auto& [text, fragment, words, confidence, keys] : suggestions) {
    list.append(py::make_tuple(text, fragment, py::tuple(py::cast(words)), confidence,
                               py::tuple(py::cast(keys))));
  }
  return list;
}

py::dict to_dict(const Stats& stats) {
  using namespace py::literals;
  return py::dict(
      "calls"_a = stats.calls, "passes"_a = stats.passes,
      "look_ahead_passes"_a = stats.look_ahead_passes, "tokens_computed"_a = stats.tokens_computed,
      "head_calls"_a = stats.head.calls, "head_rows"_a = stats.head.rows,
      "head_bytes"_a = stats.head.bytes, "head_fallbacks"_a = stats.head.fallbacks,
      "head_seconds"_a = static_cast<double>(stats.head.nanoseconds) / 1e9,
      "drafted_tokens"_a = stats.guesses.made, "drafted_used"_a = stats.guesses.used,
      "constraint_seconds"_a = std::chrono::duration<double>(stats.constraint_time).count(),
      "shown"_a = stats.shown, "accepted"_a = stats.accepted,
      "accepted_chars"_a = stats.accepted_chars, "rejected"_a = stats.rejected,
      "superseded"_a = stats.superseded, "deadlines_missed"_a = stats.deadlines_missed);
}

// None, or the ticket and either a list of suggestions or the message of a failure.
py::object next_answer(Composer& composer) {
  const std::optional<Answer> answer = without_gil([&] { return composer.next_answer(); });
  if (!answer) return py::none();
  try {
    if (answer->failure) std::rethrow_exception(answer->failure);
  } catch (const std::exception& error) {
    return py::make_tuple(answer->ticket, error.what());
  }
  return py::make_tuple(answer->ticket, to_list(answer->suggestions));
}

// With a ticket it is a request, and the list is empty.
py::list ask(Draft& draft, std::string_view typed, std::string_view after,
             std::optional<double> threshold, size_t min_chars, size_t max_words, size_t candidates,
             std::optional<double> deadline_ms, uint64_t ticket) {
  const Call call{typed, after, {threshold, min_chars, max_words, candidates}, deadline_ms};
  if (ticket == 0) return to_list(without_gil([&] { return draft.ask(call); }));
  draft.request(call, ticket);
  return py::list();
}

void set_context(Draft& draft, std::string_view subject, std::string_view previous,
                 std::string_view to, bool uses_profile, const std::shared_ptr<PhraseSet>& phrases,
                 bool only_phrases) {
  without_gil(
      [&] { draft.set_context({subject, previous, to}, {uses_profile, phrases, only_phrases}); });
}

template <class Class>
auto blocking(void (Class::*member)()) {
  return [member](Class& self) { without_gil([&] { (self.*member)(); }); };
}

}  // namespace

void bind_composer(py::module_& module) {
  module.def("default_threads", default_threads);
  py::class_<Composer>(module, "Composer")
      .def(py::init(
          [](const ModelOptions& options, const std::optional<std::filesystem::path>& profile) {
            return without_gil([&] { return std::make_unique<Composer>(options, profile); });
          }))
      .def("learn",
           [](Composer& composer, std::string_view text, std::string_view subject,
              std::string_view previous, std::string_view to) {
             without_gil([&] { composer.learn({text, subject, previous, to}); });
           })
      .def("forget",
           [](Composer& composer, std::optional<std::string_view> text) {
             without_gil([&] { composer.forget(text); });
           })
      .def("has_keys_to_write", &Composer::has_keys_to_write)
      .def("device", [](const Composer& composer) { return to_tuple(composer.device()); })
      .def("set_looks_ahead", &Composer::set_looks_ahead)
      .def("next_answer", next_answer)
      .def("trim", blocking(&Composer::trim))
      .def("close", blocking(&Composer::close));
  py::class_<Draft>(module, "Draft")
      .def(py::init<const Composer&>())
      .def("set_context", set_context)
      .def("make_secret", blocking(&Draft::make_secret))
      .def("ask", ask)
      .def("accept", &Draft::accept)
      .def("reject", &Draft::reject)
      .def("stats", [](const Draft& draft) { return to_dict(draft.stats()); })
      .def("close", blocking(&Draft::close));
}

}  // namespace ec::python
