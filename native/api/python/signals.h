#pragma once

#include <pybind11/pybind11.h>

namespace ec::python {

// Lets Ctrl-C end a wait that runs without the GIL.
inline void check_signals() {
  const pybind11::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
}

}  // namespace ec::python
