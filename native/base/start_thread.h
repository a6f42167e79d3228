#pragma once

#include <functional>
#include <thread>

namespace ec {

// In a library that was loaded at run time, glibc makes a thread's own variables at their first
// use, and ends the process if memory has run out by then. This thread gets them before it returns,
// and a lack of memory is an exception here.
std::thread start_thread(std::function<void()> work);

}  // namespace ec
