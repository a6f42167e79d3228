// How both modules give JavaScript a call.
#pragma once

#include <emscripten/bind.h>

#include <functional>
#include <memory>
#include <string>

#include "api/wasm/values.h"

namespace ec::wasm {

using std::string;

// A function or a member, or a lambda with a `+`, as JavaScript calls it.
template <auto Call, class... Arguments>
val call_guarded(Arguments... arguments) {
  return guarded([&] { return std::invoke(Call, arguments...); });
}
template <auto Call, class Result, class... Arguments>
constexpr auto adapted(Result (*)(Arguments...)) {
  return &call_guarded<Call, Arguments...>;
}
template <auto Call, class Result, class Class, class... Arguments>
constexpr auto adapted(Result (Class::*)(Arguments...)) {
  return &call_guarded<Call, Class&, Arguments...>;
}
template <auto Call>
constexpr auto kGuarded = adapted<Call>(Call);

// What a session and its mirror both have.
template <class Field>
auto bind_field(const char* name) {
  constexpr auto kEdit = +[](Field& field, const string& before, const string& after) {
    return field.edit(before, after);
  };
  constexpr auto kTake = +[](Field& field, size_t words) { return to_js(field.take(words)); };
  constexpr auto kCorrect = +[](Field& field) { return to_js(field.correct()); };
  constexpr auto kUndo = +[](Field& field) { return to_js(field.undo()); };
  constexpr auto kPick = +[](Field& field, size_t index) { field.pick(index); };
  const emscripten::class_<Field> bound(name);
  bound.template smart_ptr<std::shared_ptr<Field>>(name)
      .function("edit", kGuarded<kEdit>)
      .function("take", kGuarded<kTake>)
      .function("correct", kGuarded<kCorrect>)
      .function("undo", kGuarded<kUndo>)
      .function("pick", kGuarded<kPick>)
      .function("dismiss", kGuarded<&Field::dismiss>)
      .function("pause", kGuarded<&Field::pause>);
  return bound;
}

}  // namespace ec::wasm
