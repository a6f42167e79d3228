#include "base/platform.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <stdexcept>
#include <system_error>
#include <utility>

#ifdef _WIN32
#define NOMINMAX 1
#include <windows.h>
#else
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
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

HANDLE native(intptr_t handle) { return reinterpret_cast<HANDLE>(handle); }

OVERLAPPED at_offset(uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  return place;
}

DWORD piece_of(size_t size) { return static_cast<DWORD>(std::min<size_t>(size, 1U << 30U)); }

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

File::File(const std::filesystem::path& path, Mode mode) {
  const DWORD access = mode == Mode::kRead ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE;
  const DWORD creation = mode == Mode::kRead     ? OPEN_EXISTING
                         : mode == Mode::kUpdate ? OPEN_ALWAYS
                                                 : CREATE_NEW;
  const DWORD flags = mode == Mode::kScratch ? FILE_FLAG_DELETE_ON_CLOSE : FILE_ATTRIBUTE_NORMAL;
  HANDLE opened =
      CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, creation, flags, nullptr);
  if (opened == INVALID_HANDLE_VALUE) fail();
  handle_ = reinterpret_cast<intptr_t>(opened);
}

File::~File() {
  OVERLAPPED start = at_offset(0);
  if (is_locked_) UnlockFileEx(native(handle_), 0, 1, 0, &start);
  CloseHandle(native(handle_));
}

uint64_t File::size() const {
  LARGE_INTEGER size;
  if (!GetFileSizeEx(native(handle_), &size)) fail();
  return static_cast<uint64_t>(size.QuadPart);
}

size_t File::read(uint64_t offset, char* data, size_t size) const {
  size_t done = 0;
  for (DWORD count = 1; done < size && count != 0; done += count) {
    OVERLAPPED place = at_offset(offset + done);
    if (ReadFile(native(handle_), data + done, piece_of(size - done), &count, &place)) continue;
    if (GetLastError() != ERROR_HANDLE_EOF) fail();
    count = 0;
  }
  return done;
}

void File::write(uint64_t offset, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count), offset += count) {
    OVERLAPPED place = at_offset(offset);
    if (!WriteFile(native(handle_), bytes.data(), piece_of(bytes.size()), &count, &place)) fail();
  }
}

void File::resize(uint64_t size) {
  FILE_END_OF_FILE_INFO end;
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
  if (!SetFileInformationByHandle(native(handle_), FileEndOfFileInfo, &end, sizeof end)) fail();
}

void File::sync() {
  if (!FlushFileBuffers(native(handle_))) fail();
}

bool File::lock(bool waits) {
  OVERLAPPED start = at_offset(0);
  const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (waits ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
  is_locked_ = LockFileEx(native(handle_), flags, 0, 1, 0, &start) != 0;
  if (!is_locked_ && GetLastError() != ERROR_LOCK_VIOLATION) fail();
  return is_locked_;
}

// The folder inherits its parent's access list, which under a user's home is private.
void make_private_folder(const std::filesystem::path& path) {
  std::filesystem::create_directories(path);
}

void replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  // It fails while another process has the old file open, as a reader does for a moment.
  for (int tries = 50;; Sleep(10)) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
      return;
    }
    if (GetLastError() != ERROR_ACCESS_DENIED || --tries == 0) fail();
  }
}

void sync_folder(const std::filesystem::path&) {}  // NTFS journals its folders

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

bool around_fork(void (*)(), void (*)(), void (*)()) { return false; }

// Windows ends all other threads before it runs a library's handlers.
bool before_exit(void (*)()) { return false; }

std::filesystem::path own_folder() {
  HMODULE module = nullptr;
  if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                          reinterpret_cast<LPCWSTR>(&own_folder), &module)) {
    return {};
  }
  std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
  name.resize(GetModuleFileNameW(module, name.data(), UNICODE_STRING_MAX_CHARS));
  return std::filesystem::path(name).parent_path();
}

#else

namespace {

[[noreturn]] void fail(int code) { throw std::system_error(code, std::generic_category()); }

struct Descriptor {
  int number;
  ~Descriptor() {
    if (number >= 0) close(number);
  }
};

// Repeats a call that a signal interrupted.
template <class Call>
auto checked(const Call& call) {
  while (true) {
    const auto result = call();
    if (result >= 0) return result;
    if (errno != EINTR) fail(errno);
  }
}

struct stat status_of_regular(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) fail(errno);
  if (!S_ISREG(status.st_mode)) fail(S_ISDIR(status.st_mode) ? EISDIR : EINVAL);
  return status;
}

int native(intptr_t handle) { return static_cast<int>(handle); }

size_t page_size() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

void discard(char* data, size_t size) { madvise(data, size, MADV_DONTNEED); }

}  // namespace

void Unmap::operator()(void* data) const { munmap(data, size); }

MappedFile::MappedFile(const std::filesystem::path& path) {
  // O_NONBLOCK: a pipe in the file's place must fail, not hang.
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  if (file.number < 0) fail(errno);
  const auto size = static_cast<size_t>(status_of_regular(file.number).st_size);
  if (size == 0) return;
  void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number, 0);
  if (data == MAP_FAILED) fail(errno);
  data_ = {data, Unmap{size}};
}

File::File(const std::filesystem::path& path, Mode mode) {
  constexpr int kAlways = O_CLOEXEC | O_NONBLOCK;
  // NOLINTBEGIN(bugprone-signed-bitwise): the flags are ints
  const int flags = kAlways | (mode == Mode::kRead     ? O_RDONLY
                               : mode == Mode::kUpdate ? O_RDWR | O_CREAT
                                                       : O_RDWR | O_CREAT | O_EXCL);
  // NOLINTEND(bugprone-signed-bitwise)
  const mode_t permissions = mode == Mode::kNewShared ? 0666 : 0600;
  Descriptor file{checked([&] { return open(path.c_str(), flags, permissions); })};
  status_of_regular(file.number);
  if (mode == Mode::kScratch) unlink(path.c_str());
  handle_ = std::exchange(file.number, -1);
}

File::~File() {
  // Closing is not enough: a child that was forked meanwhile shares the lock.
  if (is_locked_) flock(native(handle_), LOCK_UN);
  close(native(handle_));
}

uint64_t File::size() const {
  return static_cast<uint64_t>(status_of_regular(native(handle_)).st_size);
}

size_t File::read(uint64_t offset, char* data, size_t size) const {
  size_t done = 0;
  for (size_t count = 1; done < size && count != 0; done += count) {
    count = static_cast<size_t>(checked([&] {
      return pread(native(handle_), data + done, size - done, static_cast<off_t>(offset + done));
    }));
  }
  return done;
}

void File::write(uint64_t offset, std::string_view bytes) {
  for (size_t count = 0; !bytes.empty(); bytes.remove_prefix(count), offset += count) {
    count = static_cast<size_t>(checked([&] {
      return pwrite(native(handle_), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    }));
  }
}

void File::resize(uint64_t size) {
  checked([&] { return ftruncate(native(handle_), static_cast<off_t>(size)); });
}

void File::sync() {
#ifdef F_FULLFSYNC
  if (fcntl(native(handle_), F_FULLFSYNC) == 0) return;  // Apple's fsync stops at the drive's cache
#endif
  checked([&] { return fsync(native(handle_)); });
}

bool File::lock(bool waits) {
  checked([&] {
    is_locked_ = flock(native(handle_), waits ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
    return is_locked_ || errno == EWOULDBLOCK ? 0 : -1;
  });
  return is_locked_;
}

void make_private_folder(const std::filesystem::path& path) {
  if (std::filesystem::is_directory(path)) {
    if (std::filesystem::is_empty(path)) chmod(path.c_str(), 0700);
    return;
  }
  const std::filesystem::path parent = (path / "..").lexically_normal();
  std::filesystem::create_directories(parent);
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) fail(errno);
  if (!std::filesystem::is_directory(path)) fail(ENOTDIR);
  sync_folder(parent);
}

void replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (rename(from.c_str(), to.c_str()) != 0) fail(errno);
  sync_folder(to.has_parent_path() ? to.parent_path() : ".");
}

void sync_folder(const std::filesystem::path& path) {
  const Descriptor folder{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY)};
  // Some file systems cannot, and some folders may be written but not opened.
  if (folder.number >= 0 && fsync(folder.number) != 0 && errno != EINVAL) fail(errno);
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

bool around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  return pthread_atfork(before, in_parent, in_child) == 0;
}

bool before_exit(void (*call)()) { return std::atexit(call) == 0; }

std::filesystem::path own_folder() {
  Dl_info found{};
  if (dladdr(reinterpret_cast<const void*>(&own_folder), &found) == 0) return {};
  std::error_code unknown;
  return std::filesystem::weakly_canonical(found.dli_fname, unknown).parent_path();
}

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
