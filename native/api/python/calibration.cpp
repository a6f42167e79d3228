// The log of proposals and its replay, for `export --calibrate`.
#include <pybind11/numpy.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <map>

#include "api/python/bindings.h"
#include "base/error.h"
#include "judge/calibration/replay.h"

namespace ec::python {
namespace {

using Doubles = py::array_t<double, py::array::c_style | py::array::forcecast>;

// `body` is normalised. `context` is the subject, the mail being answered, `to` and `sender`.
void type_mail(ProposalLog& log, Workspace& workspace, const std::array<std::string, 4>& context,
               std::string_view body, const std::vector<std::pair<size_t, std::string>>& words,
               const std::optional<std::filesystem::path>& profile,
               const std::shared_ptr<PhraseSet>& phrases) {
  const Model& model = *workspace.model;
  const ContextFields fields{context[0], context[1], context[2], context[3]};
  Query query;
  query.context =
      make_wiped<Context>(read_context(model.tokenizer, model.manifest().context_template, fields));
  query.phrases = phrases;
  const std::shared_ptr<Briefing> briefing =
      profile
          ? make_wiped<Briefing>(open_profile(workspace.model, folder_storage(*profile))->current(),
                                 query.context)
          : nullptr;
  std::vector<TypedWord> trials;
  for (const auto& [begin, typed] : words) {
    if (begin > body.size()) refuse("A trial", "must start inside the mail.");
    trials.push_back({begin, typed});
  }
  log.type(workspace, query, briefing.get(), body);
  log.try_words(workspace, query, briefing.get(), body, trials);
}

template <class Read>
auto column(const Read& read) {
  return [read](const ProposalLog& log) {
    py::array_t<decltype(read(log.rows[0]))> values(static_cast<py::ssize_t>(log.rows.size()));
    std::ranges::transform(log.rows, values.mutable_data(), read);
    return values;
  };
}

// A row for each mail: its characters, the keys saved, and the suggestions that were shown, right
// in their first word, and right as a whole.
Doubles replay_mails(Replay& replay, const std::vector<size_t>& mails,
                     const std::map<std::string, double>& limits, const Goal& goal,
                     bool has_profile) {
  Fitted fitted;
  fitted.for_each([&](const char* name, std::span<double> values) {
    if (const auto given = limits.find(name); given != limits.end()) values[0] = given->second;
  });
  const Gate gate(fitted, goal, has_profile);
  Doubles tallies({mails.size(), size_t{5}});
  double* out = tallies.mutable_data();
  for (const size_t mail : mails) {
    const Tally tally = replay.of_mail(mail, gate, goal.style == Style::kPhrase);
    out = std::ranges::copy(std::array{tally.characters, tally.saved, tally.shown,
                                       tally.first_right, tally.right},
                            out)
              .out;
  }
  return tallies;
}

}  // namespace

void bind_calibration(py::module_& module) {
  using Row = ProposalLog::Row;
  module.attr("FEATURE_VERSION") = kFeatureVersion;
  py::class_<ProposalLog>(module, "ProposalLog")
      .def(py::init())
      .def("type_mail", type_mail)
      .def_readonly("kind_names", &ProposalLog::kinds)
      .def("features",
           [](const ProposalLog& log) {
             return py::array_t<float>({log.rows.size(), kRankerFeatures}, log.features.data());
           })
      .def("confidences", column([](const Row& row) { return row.option.confidence; }))
      .def("kinds", column([](const Row& row) { return row.kind; }))
      .def("mails", column([](const Row& row) { return row.mail; }))
      .def("keys", column([](const Row& row) {
             return row.key == ProposalLog::kNowhere ? int64_t{-1} : int64_t{row.key};
           }))
      .def("are_moot", column([](const Row& row) { return row.is_moot; }))
      .def("are_right", column([](const Row& row) { return row.is_right(); }));
  py::class_<Replay>(module, "Replay")
      .def(py::init([](const ProposalLog& log, const Doubles& confidences) {
             return Replay(log, {confidences.data(), static_cast<size_t>(confidences.size())});
           }),
           py::keep_alive<1, 2>())
      .def("tallies", replay_mails)
      .def("pressed", [](const Replay& replay) {
        return py::array_t<uint8_t>(static_cast<py::ssize_t>(replay.pressed().size()),
                                    replay.pressed().data());
      });
}

}  // namespace ec::python
