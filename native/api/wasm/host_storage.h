#pragma once

#include <emscripten/val.h>

#include <memory>

#include "base/error.h"
#include "sources/profile/storage.h"

namespace ec::wasm {

// A worker must go on serving its fields, so the package makes the call again when it is free.
struct ProfileIsBusy : Error {
  ProfileIsBusy() : Error(ErrorKind::kProfile, "Another writer has the profile. Try again.") {}
};

// A folder in Node, or a browser's database. `call` is a FileCall of web/src/worker/shelf.ts.
std::shared_ptr<Storage> host_storage(const emscripten::val& call);

}  // namespace ec::wasm
