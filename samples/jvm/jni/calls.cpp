// The methods of Native.java, which says what their arrays hold.
#include <array>
#include <cmath>
#include <memory>
#include <new>

#include "values.h"

namespace binding {
namespace {

JavaVM* machine;

template <class T>
T* pointer(jlong handle) {
  return reinterpret_cast<T*>(static_cast<intptr_t>(handle));  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// `call` returns a status. No C++ exception may reach the virtual machine.
template <class Call>
bool checked(JNIEnv* env, const Call& call) {
  try {
    return succeeded(env, call());
  } catch (const std::bad_alloc&) {
    return succeeded(env, EC_ERROR_MEMORY);
  }
}

int32_t power_of(jboolean saves) { return saves == JNI_TRUE ? EC_POWER_SAVER : EC_POWER_BALANCED; }

jlong open_composer(JNIEnv* env, jclass, jobjectArray arrays, jint threads, jboolean saves_power) {
  ec_composer* composer = nullptr;
  checked(env, [&] {
    const Texts texts(env, arrays);
    EC_INIT(ec_composer_options, options);
    options.bundle = texts[0];
    options.onnx_runtime = texts[1];
    options.device = texts[2];
    options.profile = texts[3];
    options.device_cache = texts[4];
    options.block = texts.from(5);
    options.block_count = texts.size() - 5;
    options.threads = threads;
    options.power = power_of(saves_power);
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

void learn(JNIEnv* env, jclass, jlong composer, jobjectArray arrays) {
  checked(env, [&] {
    const Texts texts(env, arrays);
    const ec_mail mail{sizeof mail, texts[0], texts[1], texts[2], texts[3]};
    return ec_composer_learn(pointer<ec_composer>(composer), &mail);
  });
}

void forget(JNIEnv* env, jclass, jlong composer, jobjectArray arrays) {
  checked(env, [&] {
    const Texts texts(env, arrays);
    return texts.size() == 0 ? ec_composer_forget_all(pointer<ec_composer>(composer))
                             : ec_composer_forget(pointer<ec_composer>(composer), texts[0]);
  });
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
  checked(env, [&] {
    const Texts texts(env, arrays);
    ec_phrase_set* set = nullptr;
    const ec_status status = texts[3].size > 0 ? ec_phrase_set_open(texts[3], &set) : EC_OK;
    const Owned<ec_phrase_set> owned(set, ec_phrase_set_free);
    const ec_context context{sizeof context, texts[0], texts[1], texts[2], set, only, field};
    return status != EC_OK ? status : ec_draft_update(pointer<ec_draft>(draft), &context);
  });
}

// Android's header wants JNIEnv** here, and the JDK's void**.
template <class Env>
bool attach(jint (JavaVM::*call)(Env**, void*), JNIEnv** env) {
  return (machine->*call)(reinterpret_cast<Env**>(env), nullptr) == JNI_OK;
}

// Android aborts if a thread ends while it is attached, so it is attached only for the call.
void deliver(void* answer, ec_status status, ec_suggestion* found) {
  JNIEnv* env = nullptr;
  if (!attach(&JavaVM::AttachCurrentThreadAsDaemon, &env)) return ec_suggestion_free(found);
  finish(env, static_cast<jobject>(answer), status, found);
  env->ExceptionClear();
  env->DeleteGlobalRef(static_cast<jobject>(answer));
  machine->DetachCurrentThread();
}

void request(JNIEnv* env, jclass, jlong handle, jobjectArray arrays, jint candidates,
             jdouble threshold, jint min_chars, jint max_words, jdouble deadline_ms,
             jobject answer) {
  jobject kept = env->NewGlobalRef(answer);
  const bool is_pending = checked(env, [&]() -> ec_status {
    if (kept == nullptr) return EC_ERROR_MEMORY;
    const Texts texts(env, arrays);
    EC_INIT(ec_options, options);
    options.after = texts[1];
    options.min_chars = min_chars;
    options.max_words = max_words;
    options.threshold = threshold;
    options.has_threshold = std::isnan(threshold) ? 0 : 1;
    options.deadline_ms = deadline_ms;
    options.has_deadline = std::isnan(deadline_ms) ? 0 : 1;
    auto* draft = pointer<ec_draft>(handle);
    return candidates == 0
               ? ec_draft_request(draft, texts[0], &options, deliver, kept)
               : ec_draft_request_candidates(draft, texts[0], candidates, &options, deliver, kept);
  });
  if (!is_pending) env->DeleteGlobalRef(kept);
}

void feedback(JNIEnv* env, jclass, jlong draft, jobjectArray texts, jlongArray keys, jint words) {
  checked(env, [&] {
    const Given given(env, texts, keys, 0);
    return words < 0 ? ec_draft_reject(pointer<ec_draft>(draft), given.get())
                     : ec_draft_accept(pointer<ec_draft>(draft), given.get(), words);
  });
}

void remainder(JNIEnv* env, jclass, jobjectArray texts, jlongArray keys, jdouble confidence,
               jobjectArray typed, jobject answer) {
  ec_suggestion* rest = nullptr;
  const bool is_known = checked(env, [&] {
    const Given given(env, texts, keys, confidence);
    return ec_suggestion_remainder(given.get(), Texts(env, typed)[0], &rest);
  });
  if (is_known) finish(env, answer, EC_OK, rest);
}

template <class T, void (*kEnd)(T*)>
void end(JNIEnv*, jclass, jlong handle) {
  kEnd(pointer<T>(handle));
}

template <class Function>
JNINativeMethod method(const char* name, const char* signature, Function* function) {
  return {const_cast<char*>(name), const_cast<char*>(signature), reinterpret_cast<void*>(function)};
}

bool register_methods(JNIEnv* env) {
  const std::array methods = {
      method("openComposer", "([[BIZ)J", open_composer),
      method("device", "(J)[[B", device),
      method("setSavesPower", "(JZ)V", set_saves_power),
      method("learn", "(J[[B)V", learn),
      method("forget", "(J[[B)V", forget),
      method("trim", "(J)V", trim),
      method("closeComposer", "(J)V", end<ec_composer, ec_composer_close>),
      method("freeComposer", "(J)V", end<ec_composer, ec_composer_free>),
      method("openDraft", "(J)J", open_draft),
      method("update", "(J[[BIZ)V", update),
      method("request", "(J[[BIDIIDLedgecompose/Answer;)V", request),
      method("feedback", "(J[[B[JI)V", feedback),
      method("remainder", "([[B[JD[[BLedgecompose/Answer;)V", remainder),
      method("closeDraft", "(J)V", end<ec_draft, ec_draft_close>),
      method("freeDraft", "(J)V", end<ec_draft, ec_draft_free>),
  };
  jclass native = env->FindClass("edgecompose/Native");
  return native != nullptr && env->RegisterNatives(native, methods.data(), methods.size()) == 0;
}

}  // namespace
}  // namespace binding

extern "C" JNIEXPORT jint JNI_OnLoad(JavaVM* machine, void*) {
  JNIEnv* env = nullptr;
  binding::machine = machine;
  const bool is_ready =
      machine->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_6) == JNI_OK &&
      binding::find_classes(env) && binding::register_methods(env);
  return is_ready ? JNI_VERSION_1_6 : JNI_ERR;
}
