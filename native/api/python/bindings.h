#pragma once

#include <pybind11/pybind11.h>

#include <exception>
#include <optional>
#include <type_traits>

#include "engine/model/backend.h"
#include "sources/profile/contents.h"

namespace ec::python {

namespace py = pybind11;

py::object to_exception(const std::exception_ptr& failure);

void bind_text(py::module_& module);
void bind_mail(py::module_& module);
void bind_stores(py::module_& module);
void bind_model(py::module_& module);
void bind_calibration(py::module_& module);
void bind_composer(py::module_& module);

inline py::tuple device_tuple(const Device& device) {
  // A provider's message need not be UTF-8.
  const py::object reason = py::bytes(device.reason).attr("decode")("utf-8", "replace");
  return py::make_tuple(device.kind, device.provider, reason);
}

inline py::tuple counts_tuple(const Counts& counts) {
  return py::make_tuple(counts.mails, counts.picks, counts.entries, counts.corrections);
}

// Not a scope guard: an exiting interpreter ends a daemon thread by unwinding it from where it
// takes the GIL back, and inside a destructor that would abort the process.
template <class Call>
auto without_gil(const Call& call) {
  if constexpr (std::is_void_v<decltype(call())>) {
    without_gil([&] { return call(), true; });
  } else {
    std::optional<decltype(call())> result;
    std::exception_ptr failure;
    PyThreadState* state = PyEval_SaveThread();
    try {
      result.emplace(call());
    } catch (...) {
      failure = std::current_exception();
    }
    PyEval_RestoreThread(state);
    if (failure) std::rethrow_exception(failure);
    return std::move(*result);
  }
}

}  // namespace ec::python
