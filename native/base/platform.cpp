#include "base/platform.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>
#include <stdexcept>
#include <system_error>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif
#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif
#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace ec {

#ifdef _WIN32

namespace {

[[noreturn]] void fail() {
  throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

size_t page_size() { return 4096; }

void discard(char* data, size_t size) {
  VirtualFree(data, size, MEM_DECOMMIT);
  if (VirtualAlloc(data, size, MEM_COMMIT, PAGE_READWRITE) == nullptr) throw std::bad_alloc();
}

}  // namespace

void Unmap::operator()(void* data) const { UnmapViewOfFile(data); }

MappedFile::MappedFile(const std::filesystem::path& path) {
  HANDLE opened = CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                              nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (opened == INVALID_HANDLE_VALUE) fail();
  const Handle file(opened, CloseHandle);
  LARGE_INTEGER size;
  if (!GetFileSizeEx(opened, &size)) fail();
  if (size.QuadPart == 0) return;
  const Handle mapping(CreateFileMappingW(opened, nullptr, PAGE_READONLY, 0, 0, nullptr),
                       CloseHandle);
  void* data = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, 0) : nullptr;
  if (data == nullptr) fail();
  data_ = {data, Unmap{static_cast<size_t>(size.QuadPart)}};
}

void Pages::Free::operator()(void* data) const { VirtualFree(data, 0, MEM_RELEASE); }

Pages::Pages(size_t size)
    : data_(VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE), Free{size}) {
  if (!data_) throw std::bad_alloc();
}

void* load_symbol(const std::filesystem::path& library, const char* name) {
  HMODULE module = LoadLibraryExW(library.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  FARPROC symbol = module != nullptr ? GetProcAddress(module, name) : nullptr;
  if (symbol == nullptr) fail();
  return reinterpret_cast<void*>(symbol);
}

void set_environment(const char* name, const char* value) { _putenv_s(name, value); }

int64_t process_id() { return GetCurrentProcessId(); }

#else

namespace {

[[noreturn]] void fail(int code) { throw std::system_error(code, std::generic_category()); }

struct Descriptor {
  int number;
  ~Descriptor() {
    if (number >= 0) close(number);
  }
};

size_t page_size() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

void discard(char* data, size_t size) { madvise(data, size, MADV_DONTNEED); }

}  // namespace

void Unmap::operator()(void* data) const { munmap(data, size); }

MappedFile::MappedFile(const std::filesystem::path& path) {
  // O_NONBLOCK: a pipe in the file's place must fail, not hang.
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  struct stat status{};
  if (file.number < 0 || fstat(file.number, &status) != 0) fail(errno);
  if (!S_ISREG(status.st_mode)) fail(S_ISDIR(status.st_mode) ? EISDIR : EINVAL);
  const auto size = static_cast<size_t>(status.st_size);
  if (size == 0) return;
  void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number, 0);
  if (data == MAP_FAILED) fail(errno);
  data_ = {data, Unmap{size}};
}

void Pages::Free::operator()(void* data) const { munmap(data, size); }

Pages::Pages(size_t size) : data_(nullptr, Free{size}) {
  void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) throw std::bad_alloc();
  data_.reset(data);
#ifdef MADV_DONTDUMP
  madvise(data, size, MADV_DONTDUMP);
#endif
}

void* load_symbol(const std::filesystem::path& library, const char* name) {
  void* module = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* symbol = module != nullptr ? dlsym(module, name) : nullptr;
  if (symbol == nullptr) {
    const char* reason = dlerror();  // NOLINT(concurrency-mt-unsafe): its state is per thread
    throw std::runtime_error(reason != nullptr ? reason : name);
  }
  return symbol;
}

void set_environment(const char* name, const char* value) {
  // Writing races with the host's reads, so it is skipped where the host has set the value.
  // NOLINTBEGIN(concurrency-mt-unsafe)
  const char* present = std::getenv(name);
  if (present == nullptr || std::strcmp(present, value) != 0) setenv(name, value, 1);
  // NOLINTEND(concurrency-mt-unsafe)
}

int64_t process_id() { return getpid(); }

#endif

void Pages::release(size_t offset, size_t size) {
  const size_t page = page_size();
  const size_t begin = (offset + page - 1) / page * page;
  const size_t end = (offset + size) / page * page;
  if (begin < end) discard(static_cast<char*>(data()) + begin, end - begin);
}

CpuFeatures cpu_features() {
  CpuFeatures features;
#if defined(__x86_64__)
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  const bool f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && ((ecx >> 29U) & 1U) != 0;
  features.avx2 = f16c && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  features.avx512_vnni =
      features.avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni");
#elif defined(__aarch64__) && defined(__linux__)
  features.neon_dot = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#elif defined(__ARM_FEATURE_DOTPROD)
  features.neon_dot = true;
#endif
  return features;
}

}  // namespace ec
