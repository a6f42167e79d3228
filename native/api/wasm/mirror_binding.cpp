// The small module of a page's own thread: the calls that a key cannot wait for.
#include <memory>

#include "api/session/mirror.h"
#include "api/wasm/calls.h"
#include "language/mail/own_text.h"
#include "language/mail/parts.h"

namespace ec::wasm {
namespace {

void show(Mirror& mirror, const val& answer) {
  mirror.show(view_of(answer["view"]), mends_of(answer["late"]));
}

// After most keys there is nothing to show yet, and making an object would cost more than the edit.
val view_of_mirror(Mirror& mirror) {
  const View& view = mirror.view();
  const bool is_blank = !view.ghost && view.candidates.empty() && !view.correction;
  return is_blank && view.is_pending ? val::null() : to_js(view);
}

val press(Mirror& mirror, const string& key, const val& touch) {
  return to_js(mirror.press(key, touch_of(touch)));
}

val own_text(const string& before, const string& after, const string& sender) {
  const auto own = own_text_around(before, after, sender);
  return own ? val::array(std::vector{to_js(own->before), to_js(own->after)}) : val::null();
}

val reply_of(const string& text, const string& sender) {
  const MailParts parts = split_mail(text, sender);
  val record = val::object();
  record.set("text", to_js(parts.body));
  record.set("previous", to_js(split_mail(parts.quoted).body));
  return record;
}

}  // namespace

EMSCRIPTEN_BINDINGS(mirror) {  // NOLINT(bugprone-reserved-identifier)
  bind_field<Mirror>("Mirror")
      .function("show", kGuarded<show>)
      .function("press", kGuarded<press>)
      .function("view", kGuarded<view_of_mirror>)
      .function("setSecret", kGuarded<&Mirror::set_secret>)
      .function("restart", kGuarded<&Mirror::restart>);

  emscripten::function("mirror", kGuarded<+[](const val& options) {
                         return std::make_shared<Mirror>(session_options_of(options));
                       }>);
  emscripten::function("checkKeyboard", kGuarded<+[](const val& layout) { keyboard_of(layout); }>);
  emscripten::function("checkLanguage",
                       kGuarded<+[](const string& tag) { parse_language_tag(tag); }>);
  emscripten::function("ownText", kGuarded<own_text>);
  emscripten::function("readReply", kGuarded<reply_of>);
}

}  // namespace ec::wasm
