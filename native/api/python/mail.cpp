#include <string_view>
#include <tuple>

#include "api/python/bindings.h"
#include "language/mail/parts.h"

namespace ec::python {

void bind_mail(py::module_& module) {
  module.def("split_mail", [](std::string_view text, std::string_view sender) {
    MailParts parts = without_gil([&] { return split_mail(text, sender); });
    return std::tuple(std::move(parts.body), std::move(parts.signature), std::move(parts.quoted));
  });
}

}  // namespace ec::python
