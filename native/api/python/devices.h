#pragma once

#include <pybind11/pybind11.h>

namespace ec::python {

// After ModelOptions has been bound.
void bind_devices(pybind11::module_& module);

}  // namespace ec::python
