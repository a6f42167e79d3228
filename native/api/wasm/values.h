// What crosses between JavaScript and the core. web/src/core.d.ts has the same shapes.
#pragma once

#include <emscripten/val.h>

#include <optional>
#include <string>
#include <type_traits>

#include "api/session/session.h"
#include "api/wasm/host_storage.h"
#include "base/error.h"

namespace ec::wasm {

using emscripten::val;

inline val to_js(std::string_view text) { return val(std::string(text)); }
// A view of the module's memory, which is valid until the core next allocates.
inline val bytes_to_js(std::string_view bytes) {
  return val(
      emscripten::typed_memory_view(bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data())));
}
val to_js(const Suggestion& suggestion);
val to_js(const Suggestions& suggestions);
val to_js(const View& view);
val to_js(const Edit& edit);
val to_js(const Wiped<Mend>& late);
val to_js(const Counts& counts);
val to_js(const Mails& mails);
val to_js(const OwnEntries& entries);
val to_js(const Fault& fault);
template <class T>
val to_js(const std::optional<T>& value) {
  return value ? to_js(*value) : val::null();
}

val proposals_to_js(const Suggestions& proposals);

View view_of(const val& view);
Wiped<Mend> mends_of(const val& late);
std::optional<Point> touch_of(const val& touch);
Keyboard keyboard_of(const val& layout);
Goal goal_of(const val& options);
SessionOptions session_options_of(const val& options);
inline std::string text_of(const val& record, const char* name) {
  return record[name].as<std::string>();
}

// A fault is returned. An exception that left for JavaScript would not give its stack back.
template <class Call>
val guarded(const Call& call) {
  try {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      return val::undefined();
    } else {
      return val(call());
    }
  } catch (const ProfileIsBusy&) {
    val fault = to_js(current_fault());
    fault.set("isBusy", true);
    return fault;
  } catch (...) {
    return to_js(current_fault());
  }
}

}  // namespace ec::wasm
