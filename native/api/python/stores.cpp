// Files, without a model: phrase sets, profiles and temporary files.
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <array>

#include "api/python/bindings.h"
#include "api/python/profile_wait.h"
#include "base/claim.h"
#include "sources/phrases/phrase_set.h"
#include "sources/phrases/phrase_writer.h"
#include "sources/profile/access.h"

namespace ec::python {
namespace {

void add_phrases(PhraseWriter& writer, const std::vector<std::string>& phrases) {
  without_gil([&] {
    for (const std::string& phrase : phrases) writer.add(phrase);
  });
}

// Each mail is its text, subject, previous mail and recipients.
py::tuple learn_all(ProfileAccess& profile, const std::vector<std::array<std::string, 4>>& mails) {
  std::vector<SentMail> sent;
  sent.reserve(mails.size());
  for (const auto& [text, subject, previous, to] : mails)
    sent.push_back({text, subject, previous, to});
  const Learned learned = without_gil([&] { return profile.learn_all(sent, profile_wait()); });
  return py::make_tuple(learned.stored, learned.dropped);
}

py::list stored_mails(ProfileAccess& profile) {
  py::list mails;
  for (const auto& mail : without_gil([&] { return profile.mails(); })) {
    mails.append(py::make_tuple(mail->to, mail->subject, mail->body));
  }
  return mails;
}

py::list stored_entries(ProfileAccess& profile) {
  py::list entries;
  for (const OwnEntry& entry : without_gil([&] { return profile.entries(); })) {
    entries.append(py::make_tuple(entry.text, entry.shortcut));
  }
  return entries;
}

py::tuple fullness(ProfileAccess& profile) {
  const auto [counts, bytes, capacity] = without_gil([&] { return profile.fullness(); });
  return py::make_tuple(counts_tuple(counts), bytes, capacity);
}

template <auto Member>
py::tuple counted(ProfileAccess& profile, std::string_view text) {
  return counts_tuple(without_gil([&] { return (profile.*Member)(text, profile_wait()); }));
}

}  // namespace

void bind_stores(Module& module) {
  Class<Claim>(module, "Claim")
      .def(py::init<std::filesystem::path, bool>(), py::arg("file"), py::arg("is_new"))
      .def("is_held", &Claim::is_held)
      .def("end", &Claim::end);
  Class<PhraseSet, std::shared_ptr<PhraseSet>>(module, "PhraseSet")
      .def(py::init<const std::filesystem::path&>())
      .def("size", &PhraseSet::size)
      .def("contains", &PhraseSet::contains);
  Class<PhraseWriter>(module, "PhraseWriter")
      .def(py::init<const std::filesystem::path&>())
      .def(py::init<const std::filesystem::path&, size_t>())
      .def("add", add_phrases)
      .def("finish", [](PhraseWriter& writer) { without_gil([&] { writer.finish(); }); });
  Class<ProfileAccess, std::shared_ptr<ProfileAccess>>(module, "Store")
      .def(py::init([](const std::filesystem::path& folder, uint64_t largest) {
             return open_without_model(folder_storage(folder), largest);
           }),
           py::arg("folder"), py::arg("largest") = kLargestLog)
      .def("mails", stored_mails)
      .def("entries", stored_entries)
      .def("fullness", fullness)
      .def("exported",
           [](ProfileAccess& profile) {
             const Text lines = without_gil([&] { return profile.exported(); });
             return py::bytes(lines.data(), lines.size());
           })
      .def("learn_all", learn_all)
      .def("add",
           [](ProfileAccess& profile, std::string_view text,
              std::optional<std::string_view> shortcut) {
             return without_gil([&] { return profile.add(text, shortcut, profile_wait()); });
           })
      .def("remove",
           [](ProfileAccess& profile, std::string_view text) {
             return without_gil([&] { return profile.remove(text, profile_wait()); });
           })
      .def("merge", counted<&ProfileAccess::merge>)
      .def("forget", counted<&ProfileAccess::forget>)
      .def("erase", [](ProfileAccess& profile) {
        return counts_tuple(without_gil([&] { return profile.erase(profile_wait()); }));
      });
}

}  // namespace ec::python
