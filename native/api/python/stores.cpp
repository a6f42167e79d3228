// The files that users keep, without a model: phrase sets and profiles.
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <array>

#include "api/python/bindings.h"
#include "api/python/signals.h"
#include "sources/phrases/phrase_set.h"
#include "sources/phrases/phrase_writer.h"
#include "sources/profile/store.h"

namespace ec::python {
namespace {

void add_phrases(PhraseWriter& writer, const std::vector<std::string>& phrases) {
  without_gil([&] {
    for (const std::string& phrase : phrases) writer.add(phrase);
  });
}

// Each mail is its text, subject, previous mail and recipients.
size_t learn_new(Store& store, const std::vector<std::array<std::string, 4>>& sent) {
  return without_gil([&] {
    Mails mails;
    for (const auto& [text, subject, previous, to] : sent) {
      if (auto mail = scrub({text, subject, previous, to})) {
        mails.push_back(make_wiped<Mail>(std::move(*mail)));
      }
    }
    return store.learn(store.wait_for_turn(check_signals), std::move(mails), true);
  });
}

py::list stored_mails(Store& store) {
  without_gil([&] { store.refresh(); });
  py::list mails;
  for (const auto& mail : store.mails())
    mails.append(py::make_tuple(mail->to, mail->subject, mail->body));
  return mails;
}

}  // namespace

void bind_stores(py::module_& module) {
  py::class_<PhraseSet, std::shared_ptr<PhraseSet>>(module, "PhraseSet")
      .def(py::init<const std::filesystem::path&>())
      .def("size", &PhraseSet::size)
      .def("contains", &PhraseSet::contains);
  py::class_<PhraseWriter>(module, "PhraseWriter")
      .def(py::init<std::filesystem::path>())
      .def(py::init<std::filesystem::path, size_t>())
      .def("add", add_phrases)
      .def("finish", [](PhraseWriter& writer) { without_gil([&] { writer.finish(); }); });
  py::class_<Store>(module, "Store")
      .def(py::init<const std::filesystem::path&, uint64_t>(), py::arg("folder"),
           py::arg("largest") = kLargestLog)
      .def("mails", stored_mails)
      .def("learn_new", learn_new)
      .def("forget",
           [](Store& store, std::string_view text) {
             return without_gil(
                 [&] { return store.forget(store.wait_for_turn(check_signals), Eraser(text)); });
           })
      .def("forget_all", [](Store& store) {
        return without_gil([&] { return store.forget_all(store.wait_for_turn(check_signals)); });
      });
}

}  // namespace ec::python
