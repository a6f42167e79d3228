// What the files of native methods share.
#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <new>
#include <vector>

#include "values.h"

namespace binding {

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

template <class Field>
jboolean is_settled(JNIEnv* env, ec_status (*read_stats)(Field*, ec_stats*), Field* field) {
  EC_INIT(ec_stats, stats);
  return succeeded(env, read_stats(field, &stats)) && stats.is_settled != 0 ? JNI_TRUE : JNI_FALSE;
}

// Has `update` called with the context that Native.update() is given.
void with_context(JNIEnv* env, jobjectArray arrays, jint field, jboolean only,
                  const std::function<ec_status(const ec_context*)>& update);

// For a thread of the composer. Null once the virtual machine has ended.
JNIEnv* begin_callback();
void end_callback(JNIEnv* env);

template <class Function>
JNINativeMethod method(const char* name, const char* signature, Function* function) {
  return {const_cast<char*>(name), const_cast<char*>(signature), reinterpret_cast<void*>(function)};
}

std::vector<JNINativeMethod> profile_methods();
std::vector<JNINativeMethod> session_methods();

}  // namespace binding
