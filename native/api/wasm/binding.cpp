// The core's calls for the npm package, which has checked the types of their arguments.
#include <emscripten/bind.h>

#include <algorithm>
#include <chrono>
#include <memory>

#include "api/wasm/calls.h"
#include "api/wasm/host_storage.h"
#include "api/wasm/phrase_shelf.h"
#include "api/wasm/values.h"
#include "language/mail/parts.h"
#include "language/mail/pasted.h"
#include "sources/phrases/phrase_writer.h"

namespace ec::wasm {
namespace {

// JavaScript writes the bundle straight into the module's memory, where it is then read in place.
class Runtime {
 public:
  val room_for_bundle(size_t size) {
    bundle_ = std::make_unique_for_overwrite<uint8_t[]>(size_ = size);
    return val(emscripten::typed_memory_view(size, bundle_.get()));
  }

  void open(const val& given, const val& files) {
    ModelOptions options;
    options.bundle = std::span(reinterpret_cast<const char*>(bundle_.get()), size_);
    options.blocked = emscripten::vecFromJSArray<string>(given["block"]);
    options.allowed = emscripten::vecFromJSArray<string>(given["allow"]);
    options.keyboard = keyboard_of(given["keyboard"]);
    options.stock_phrases = given["stockPhrases"].as<bool>();
    composer.emplace(files.isNull() ? nullptr : host_storage(files), options, false);
    composer->set_looks_ahead(text_of(given, "power") == "balanced");
  }

  // The milliseconds until the next step, or a negative number.
  double step() {
    const auto next = composer->step();
    using Milliseconds = std::chrono::duration<double, std::milli>;
    return next ? std::max(Milliseconds(*next - Clock::now()).count(), 0.0) : -1;
  }

  // The tickets of the sessions whose views have changed.
  val changed() {
    const val tickets = val::array();
    while (const auto answer = composer->next_answer()) {
      tickets.call<void>("push", static_cast<double>(answer->ticket));
    }
    return tickets;
  }

 private:
  std::unique_ptr<uint8_t[]> bundle_;
  size_t size_ = 0;

 public:
  PhraseShelf phrases;
  std::optional<Composer> composer;  // last, so that it ends before the bundle
};

std::shared_ptr<Session> open_session(Runtime& runtime, const val& options, size_t ticket) {
  auto session = std::make_shared<Session>(*runtime.composer, session_options_of(options));
  session->listen(ticket);
  return session;
}

size_t open_phrases(Runtime& runtime, size_t id, const val& given, const string& name) {
  // The binding's own copy of a string would not notice that memory has run out.
  string bytes(given["length"].as<size_t>(), 0);
  bytes_to_js(bytes).call<void>("set", given);
  return runtime.phrases.open(id, std::move(bytes), name);
}

size_t build_phrases(Runtime& runtime, size_t id, const val& phrases) {
  return runtime.phrases.open(id, phrase_set_of(emscripten::vecFromJSArray<string>(phrases)), "");
}

template <class Field>
void set_context(Runtime& runtime, Field& opened, const val& context) {
  const string field = text_of(context, "field");
  const val phrases = context["phrases"];
  opened.set_context(
      {text_of(context, "subject"), text_of(context, "previous"), text_of(context, "to"),
       text_of(context, "sender"), text_of(context, "language")},
      {.kind = field == "text"      ? FieldKind::kText
               : field == "private" ? FieldKind::kPrivate
                                    : FieldKind::kSecret,
       .phrases = phrases.isNumber() ? runtime.phrases.find(phrases.as<size_t>()) : nullptr,
       .only_phrases = context["onlyPhrases"].isTrue()});
}

val answer_of(Session& session) {
  val record = val::object();
  record.set("view", to_js(session.wait(0)));
  record.set("late", to_js(session.late()));
  return record;
}

void replay(Session& session, const string& key, const val& touch, const val& edit) {
  session.replay(key, touch_of(touch),
                 {Text(text_of(edit, "replaced")), Text(text_of(edit, "text"))});
}

val explain(Runtime& runtime, const val& question) {
  Draft draft(*runtime.composer);
  set_context(runtime, draft, question["context"]);
  Goal goal = goal_of(question["goal"]);
  goal.explains = true;
  return proposals_to_js(
      draft.ask({text_of(question, "before"), text_of(question, "after"), goal, {}}));
}

val rank(Runtime& runtime, const val& question) {
  Draft draft(*runtime.composer);
  set_context(runtime, draft, question["context"]);
  const auto texts = emscripten::vecFromJSArray<string>(question["options"]);
  const std::vector<std::string_view> options(texts.begin(), texts.end());
  const string replaced = text_of(question, "replaced");
  return to_js(draft.ask(
      {text_of(question, "before") + replaced, {}, ranking_goal(), {}, options, replaced.size()}));
}

bool learn(ProfileAccess& profile, const val& mail) {
  return profile.learn({text_of(mail, "text"), text_of(mail, "subject"), text_of(mail, "previous"),
                        text_of(mail, "to")});
}

bool add_entry(ProfileAccess& profile, const string& text, const val& shortcut) {
  return shortcut.isNull() ? profile.add(text) : profile.add(text, shortcut.as<string>());
}

size_t forget(Runtime& runtime, const val& text) {
  if (text.isNull()) return runtime.composer->erase().mails;
  return runtime.composer->forget(text.as<string>()).mails;
}

val parts_of(const string& text, const string& sender) {
  const MailParts parts = split_mail(text, sender);
  val record = val::object();
  record.set("body", to_js(parts.body));
  record.set("signature", to_js(parts.signature));
  record.set("quoted", to_js(parts.quoted));
  return record;
}

val context_of_reply(const string& pasted) {
  const ReplyContext reply = reply_context(pasted);
  val record = val::object();
  record.set("to", to_js(reply.to));
  record.set("sender", to_js(reply.sender));
  record.set("subject", to_js(reply.subject));
  record.set("previous", to_js(reply.previous));
  return record;
}

}  // namespace

EMSCRIPTEN_BINDINGS(edge_compose) {  // NOLINT(bugprone-reserved-identifier)
  emscripten::class_<Runtime>("Runtime")
      .constructor()
      .function("roomForBundle", kGuarded<&Runtime::room_for_bundle>)
      .function("open", kGuarded<&Runtime::open>)
      .function("step", kGuarded<&Runtime::step>)
      .function("changed", kGuarded<&Runtime::changed>)
      .function("session", kGuarded<open_session>)
      .function("update", kGuarded<set_context<Session>>)
      .function("openPhrases", kGuarded<open_phrases>)
      .function("buildPhrases", kGuarded<build_phrases>)
      .function("hasPhrase", kGuarded<+[](Runtime& runtime, size_t id, const string& text) {
                  return runtime.phrases.find(id)->contains(text);
                }>)
      .function("closePhrases",
                kGuarded<+[](Runtime& runtime, size_t id) { runtime.phrases.close(id); }>)
      .function("explain", kGuarded<explain>)
      .function("rank", kGuarded<rank>)
      .function("setKeyboard", kGuarded<+[](Runtime& runtime, const val& layout) {
                  runtime.composer->set_keyboard(keyboard_of(layout));
                }>)
      .function("profile", kGuarded<+[](Runtime& runtime) { return runtime.composer->profile(); }>)
      .function("forget", kGuarded<forget>)
      .function("close", kGuarded<+[](Runtime& runtime) { runtime.composer->close(); }>);

  using Access = ProfileAccess;
  emscripten::class_<Access>("Profile")
      .smart_ptr<std::shared_ptr<Access>>("Profile")
      .function("mails", kGuarded<+[](Access& profile) { return to_js(profile.mails()); }>)
      .function("entries", kGuarded<+[](Access& profile) { return to_js(profile.entries()); }>)
      .function("export", kGuarded<+[](Access& profile) { return to_js(profile.exported()); }>)
      .function("learn", kGuarded<learn>)
      .function("add", kGuarded<add_entry>)
      .function("remove",
                kGuarded<+[](Access& profile, const string& text) { return profile.remove(text); }>)
      .function("merge", kGuarded<+[](Access& profile, const string& bytes) {
                  return to_js(profile.merge(bytes));
                }>)
      .function("forget", kGuarded<+[](Access& profile, const string& text) {
                  return to_js(profile.forget(text));
                }>)
      .function("erase", kGuarded<+[](Access& profile) { return to_js(profile.erase()); }>);

  bind_field<Session>("Session")
      .function("answer", kGuarded<answer_of>)
      .function("replay", kGuarded<replay>)
      .function("isSettled", kGuarded<+[](Session& session) { return session.stats().is_settled; }>)
      .function("close", kGuarded<&Session::close>);

  emscripten::function(
      "openProfile",
      kGuarded<+[](const val& files) { return open_without_model(host_storage(files)); }>);
  emscripten::function("splitMail", kGuarded<parts_of>);
  emscripten::function("replyContext", kGuarded<context_of_reply>);
}

}  // namespace ec::wasm
