// The methods of Native.java, which says what their arrays hold.
#include "calls.h"

#include <algorithm>
#include <array>

namespace binding {
namespace {

JavaVM* machine;

int32_t power_of(jboolean saves) { return saves == JNI_TRUE ? EC_POWER_SAVER : EC_POWER_BALANCED; }

// They point into `texts`.
std::vector<ec_key> keys_of(JNIEnv* env, const Texts& texts, jdoubleArray places) {
  std::vector<ec_key> keys;
  for (size_t i = 0; i < texts.size(); ++i) {
    std::array<jdouble, 4> place{};
    env->GetDoubleArrayRegion(places, static_cast<jsize>(i * place.size()), place.size(),
                              place.data());
    keys.push_back({texts[i], place[0], place[1], place[2], place[3]});
  }
  return keys;
}

jlong open_composer(JNIEnv* env, jclass, jobjectArray arrays, jint blocked, jobjectArray key_arrays,
                    jdoubleArray places, jint threads, jboolean saves_power, jboolean stock_phrases,
                    jlong descriptor, jlong offset, jlong size) {
  ec_composer* composer = nullptr;
  checked(env, [&] {
    const Texts texts(env, arrays);
    const Texts key_texts(env, key_arrays);
    const std::vector<ec_key> keys = keys_of(env, key_texts, places);
    EC_INIT(ec_composer_options, options);
    options.bundle = texts[0];
    options.bundle_descriptor = descriptor;
    options.bundle_offset = offset;
    options.bundle_size = std::min<uint64_t>(size, SIZE_MAX);  // so that 32 bits do not wrap it
    options.onnx_runtime = texts[1];
    options.device = texts[2];
    options.profile = texts[3];
    options.device_cache = texts[4];
    options.keyboard = texts[5];
    options.keys = keys.empty() ? nullptr : keys.data();
    options.key_count = keys.size();
    options.block = texts.from(6);
    options.block_count = blocked;
    options.allow = options.block + blocked;
    options.allow_count = texts.size() - 6 - blocked;
    options.threads = threads;
    options.power = power_of(saves_power);
    options.no_stock_phrases = stock_phrases == JNI_TRUE ? 0 : 1;
    return ec_composer_open(&options, &composer);
  });
  return reinterpret_cast<intptr_t>(composer);
}

jobjectArray device(JNIEnv* env, jclass, jlong composer) {
  jobjectArray texts = nullptr;
  checked(env, [&] {
    ec_device* found = nullptr;
    const ec_status status = ec_composer_device(pointer<ec_composer>(composer), &found);
    const Owned<ec_device> owned(found, ec_device_free);
    if (owned) texts = to_java(env, {found->kind, found->provider, found->reason});
    return status;
  });
  return texts;
}

void set_saves_power(JNIEnv* env, jclass, jlong composer, jboolean saves) {
  succeeded(env, ec_composer_set_power(pointer<ec_composer>(composer), power_of(saves)));
}

void set_keyboard(JNIEnv* env, jclass, jlong composer, jobjectArray rows) {
  checked(env, [&] {
    return ec_composer_set_keyboard(pointer<ec_composer>(composer), Texts(env, rows)[0]);
  });
}

void set_keys(JNIEnv* env, jclass, jlong composer, jobjectArray arrays, jdoubleArray places) {
  checked(env, [&] {
    const Texts texts(env, arrays);
    const std::vector<ec_key> keys = keys_of(env, texts, places);
    return ec_composer_set_keys(pointer<ec_composer>(composer), keys.data(), keys.size());
  });
}

jlong forget(JNIEnv* env, jclass, jlong composer, jobjectArray arrays) {
  size_t changed = 0;
  checked(env, [&] {
    const Texts texts(env, arrays);
    auto* own = pointer<ec_composer>(composer);
    return texts.size() == 0 ? ec_composer_forget_everything(own, &changed)
                             : ec_composer_forget_text(own, texts[0], &changed);
  });
  return static_cast<jlong>(changed);
}

jobjectArray split_mail(JNIEnv* env, jclass, jobjectArray arrays) {
  jobjectArray found = nullptr;
  checked(env, [&] {
    const Texts texts(env, arrays);
    ec_mail_parts* parts = nullptr;
    const ec_status status = ec_split_mail(texts[0], texts[1], &parts);
    const Owned<ec_mail_parts> owned(parts, ec_mail_parts_free);
    if (owned) found = to_java(env, {parts->body, parts->signature, parts->quoted});
    return status;
  });
  return found;
}

void trim(JNIEnv* env, jclass, jlong composer) {
  succeeded(env, ec_composer_trim(pointer<ec_composer>(composer)));
}

jlong open_draft(JNIEnv* env, jclass, jlong composer) {
  EC_INIT(ec_context, context);
  context.field = EC_FIELD_PRIVATE;  // until its own context comes
  ec_draft* draft = nullptr;
  succeeded(env, ec_draft_open(pointer<ec_composer>(composer), &context, &draft));
  return reinterpret_cast<intptr_t>(draft);
}

void update(JNIEnv* env, jclass, jlong draft, jobjectArray arrays, jint field, jboolean only) {
  with_context(env, arrays, field, only, [&](const ec_context* context) {
    return ec_draft_update(pointer<ec_draft>(draft), context);
  });
}

jboolean is_draft_settled(JNIEnv* env, jclass, jlong draft) {
  return is_settled(env, ec_draft_stats, pointer<ec_draft>(draft));
}

// Android's header wants JNIEnv** here, and the JDK's void**.
template <class Env>
bool attach(jint (JavaVM::*call)(Env**, void*), JNIEnv** env) {
  return (machine->*call)(reinterpret_cast<Env**>(env), nullptr) == JNI_OK;
}

void deliver(void* answer, ec_status status, ec_suggestion* found) {
  const Owned<ec_suggestion> owned(found, ec_suggestion_free);
  JNIEnv* env = begin_callback();
  if (env == nullptr) return;
  finish(env, static_cast<jobject>(answer), status, found);
  env->DeleteGlobalRef(static_cast<jobject>(answer));
  end_callback(env);
}

// `call` makes a request with the texts, their options and the `user` that `deliver` needs.
template <class Call>
void ask(JNIEnv* env, jobjectArray arrays, jdouble deadline_ms, jobject answer, const Call& call) {
  jobject kept = env->NewGlobalRef(answer);
  const bool is_pending = checked(env, [&]() -> ec_status {
    if (kept == nullptr) return EC_ERROR_MEMORY;
    const Texts texts(env, arrays);
    EC_INIT(ec_options, options);
    options.after = texts[1];
    options.deadline_ms = deadline_ms;
    options.has_deadline = std::isnan(deadline_ms) ? 0 : 1;
    return call(texts, options, kept);
  });
  if (!is_pending) env->DeleteGlobalRef(kept);
}

void request(JNIEnv* env, jclass, jlong handle, jobjectArray arrays, jint candidates,
             jboolean corrects, jboolean explains, jint style, jdouble threshold, jint min_chars,
             jint max_words, jdouble deadline_ms, jobject answer) {
  ask(env, arrays, deadline_ms, answer, [&](const Texts& texts, ec_options& options, void* user) {
    options.style = style;
    options.min_chars = min_chars;
    options.max_words = max_words;
    options.threshold = threshold;
    options.has_threshold = std::isnan(threshold) ? 0 : 1;
    options.correct = options.correct_inside = corrects;
    auto* draft = pointer<ec_draft>(handle);
    if (candidates > 0) {
      return ec_draft_request_candidates(draft, texts[0], candidates, &options, deliver, user);
    }
    const auto call = corrects == JNI_TRUE   ? ec_draft_request_correction
                      : explains == JNI_TRUE ? ec_draft_request_explanation
                                             : ec_draft_request;
    return call(draft, texts[0], &options, deliver, user);
  });
}

void rank(JNIEnv* env, jclass, jlong draft, jobjectArray arrays, jint replaces, jdouble deadline_ms,
          jobject answer) {
  ask(env, arrays, deadline_ms, answer, [&](const Texts& texts, ec_options& options, void* user) {
    return ec_draft_request_ranking(pointer<ec_draft>(draft), texts[0], texts.from(2),
                                    texts.size() - 2, replaces, &options, deliver, user);
  });
}

void feedback(JNIEnv* env, jclass, jlong draft, jobjectArray texts, jlongArray keys, jint words) {
  checked(env, [&] {
    const Given given(env, texts, keys, nullptr, 0);
    return words < 0 ? ec_draft_reject(pointer<ec_draft>(draft), given.get())
                     : ec_draft_accept(pointer<ec_draft>(draft), given.get(), words);
  });
}

void remainder(JNIEnv* env, jclass, jobjectArray texts, jlongArray keys, jdoubleArray confidences,
               jint sure, jobjectArray typed, jobject answer) {
  ec_suggestion* rest = nullptr;
  const bool is_known = checked(env, [&] {
    const Given given(env, texts, keys, confidences, sure);
    return ec_suggestion_remainder(given.get(), Texts(env, typed)[0], &rest);
  });
  const Owned<ec_suggestion> owned(rest, ec_suggestion_free);
  if (is_known) finish(env, answer, EC_OK, rest);
}

template <class T, void (*kEnd)(T*)>
void end(JNIEnv*, jclass, jlong handle) {
  kEnd(pointer<T>(handle));
}

bool register_methods(JNIEnv* env) {
  std::vector methods = {
      method("openComposer", "([[BI[[B[DIZZJJJ)J", open_composer),
      method("device", "(J)[[B", device),
      method("setSavesPower", "(JZ)V", set_saves_power),
      method("setKeyboard", "(J[[B)V", set_keyboard),
      method("setKeys", "(J[[B[D)V", set_keys),
      method("forget", "(J[[B)J", forget),
      method("splitMail", "([[B)[[B", split_mail),
      method("trim", "(J)V", trim),
      method("closeComposer", "(J)V", end<ec_composer, ec_composer_close>),
      method("freeComposer", "(J)V", end<ec_composer, ec_composer_free>),
      method("openDraft", "(J)J", open_draft),
      method("update", "(J[[BIZ)V", update),
      method("request", "(J[[BIZZIDIIDLedgecompose/Answer;)V", request),
      method("rank", "(J[[BIDLedgecompose/Answer;)V", rank),
      method("feedback", "(J[[B[JI)V", feedback),
      method("remainder", "([[B[J[DI[[BLedgecompose/Answer;)V", remainder),
      method("isDraftSettled", "(J)Z", is_draft_settled),
      method("closeDraft", "(J)V", end<ec_draft, ec_draft_close>),
      method("freeDraft", "(J)V", end<ec_draft, ec_draft_free>),
  };
  for (const JNINativeMethod& more : profile_methods()) methods.push_back(more);
  for (const JNINativeMethod& more : session_methods()) methods.push_back(more);
  jclass native = env->FindClass("edgecompose/Native");
  return native != nullptr &&
         env->RegisterNatives(native, methods.data(), static_cast<jint>(methods.size())) == 0;
}

}  // namespace

void with_context(JNIEnv* env, jobjectArray arrays, jint field, jboolean only,
                  const std::function<ec_status(const ec_context*)>& update) {
  checked(env, [&] {
    const Texts texts(env, arrays);
    ec_phrase_set* set = nullptr;
    const ec_status status = texts[4].size > 0 ? ec_phrase_set_open(texts[4], &set) : EC_OK;
    const Owned<ec_phrase_set> owned(set, ec_phrase_set_free);
    const ec_context context{sizeof context, texts[0], texts[1], texts[2], set,
                             only,           field,    texts[3], texts[5]};
    return status != EC_OK ? status : update(&context);
  });
}

JNIEnv* begin_callback() {
  // Attaching makes a java.lang.Thread, so it is done once. Android aborts if a thread ends while
  // it is attached.
  thread_local const struct Attachment {
    ~Attachment() { machine->DetachCurrentThread(); }
  } attachment;
  constexpr jint kLocalReferences = 16;
  JNIEnv* env = nullptr;
  if (!attach(&JavaVM::AttachCurrentThreadAsDaemon, &env)) return nullptr;
  if (env->PushLocalFrame(kLocalReferences) == JNI_OK) return env;
  env->ExceptionClear();
  return nullptr;
}

void end_callback(JNIEnv* env) {
  env->ExceptionClear();
  env->PopLocalFrame(nullptr);
}

}  // namespace binding

extern "C" JNIEXPORT jint JNI_OnLoad(JavaVM* machine, void*) {
  JNIEnv* env = nullptr;
  binding::machine = machine;
  const bool is_ready =
      machine->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_6) == JNI_OK &&
      binding::find_classes(env) && binding::register_methods(env);
  return is_ready ? JNI_VERSION_1_6 : JNI_ERR;
}
