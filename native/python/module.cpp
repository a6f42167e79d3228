#include <array>

#include "base/error.h"
#include "python/bindings.h"

namespace ec::python {
namespace {

void translate(std::exception_ptr failure) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const Error& error) {
    constexpr std::array kNames = {"EdgeComposeError", "InputError", "BundleError", "DeviceError",
                                   "ProfileError"};
    const py::object type = py::module_::import("edge_compose._errors")
                                .attr(kNames.at(static_cast<size_t>(error.kind())));
    // A path in the message need not be UTF-8.
    py::set_error(type, py::bytes(error.what()).attr("decode")("utf-8", "replace"));
  }
}

}  // namespace
}  // namespace ec::python

PYBIND11_MODULE(_native, module) {
  pybind11::register_local_exception_translator(ec::python::translate);
  ec::python::bind_text(module);
  ec::python::bind_stores(module);
  ec::python::bind_model(module);
  ec::python::bind_composer(module);
}
