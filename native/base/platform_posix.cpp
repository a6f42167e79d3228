#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <sys/syscall.h>
#endif

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "base/platform.h"
#include "base/standard_descriptors.h"

namespace ec {
namespace {

constexpr unsigned kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS;

[[noreturn]] void fail(int code) { throw std::system_error(code, std::generic_category()); }

struct Descriptor {
  int number;
  ~Descriptor() {
    if (number >= 0) close(number);
  }
};

// Repeats a call that a signal interrupted.
template <class Call>
auto repeated(const Call& call) {
  while (true) {
    const auto result = call();
    if (result >= 0 || errno != EINTR) return result;
  }
}

template <class Call>
auto checked(const Call& call) {
  const auto result = repeated(call);
  if (result < 0) fail(errno);
  return result;
}

// A failure is the negative of its errno. O_NONBLOCK: a pipe in the file's place must not hang.
int try_open(const std::filesystem::path& path, int flags, mode_t permissions = 0) {
  const HeldStandardDescriptors held;
  // NOLINTNEXTLINE(bugprone-signed-bitwise): the flags are ints
  const int all_flags = flags | O_CLOEXEC | O_NONBLOCK;
  const int number = repeated([&] { return open(path.c_str(), all_flags, permissions); });
  return number >= 0 ? number : -errno;
}

struct stat status_of_regular(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) fail(errno);
  if (!S_ISREG(status.st_mode)) fail(S_ISDIR(status.st_mode) ? EISDIR : EINVAL);
  return status;
}

// Returns what fsync does.
int sync_to_device(int descriptor) {
#ifdef F_FULLFSYNC
  if (fcntl(descriptor, F_FULLFSYNC) == 0) return 0;  // Apple's fsync stops at the drive's cache
#endif
  return fsync(descriptor);
}

int native(intptr_t handle) { return static_cast<int>(handle); }

size_t system_page_size() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

std::unique_ptr<void, Unmap> map(int descriptor, uint64_t offset, uint64_t size) {
  if (size == 0) return nullptr;
  if (!std::in_range<size_t>(size)) fail(EFBIG);
  void* data = mmap(nullptr, static_cast<size_t>(size), PROT_READ, MAP_PRIVATE, descriptor,
                    static_cast<off_t>(offset));
  if (data == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();  // no fault of the file's
  if (data == MAP_FAILED) fail(errno);
  return {data, Unmap{static_cast<size_t>(size)}};
}

std::filesystem::path find_own_folder() {
#ifndef __EMSCRIPTEN__
  Dl_info found{};
  std::error_code unknown;
  if (dladdr(reinterpret_cast<const void*>(&own_folder), &found) != 0)
    return std::filesystem::weakly_canonical(found.dli_fname, unknown).parent_path();
#endif
  return {};
}

// The loader's name for the library may be relative to the working folder of that moment.
const std::filesystem::path& folder_when_loaded = *new std::filesystem::path(find_own_folder());

}  // namespace

void Unmap::operator()(void* data) const { munmap(data, size); }

MappedFile::MappedFile(const std::filesystem::path& path) {
  const Descriptor file{try_open(path, O_RDONLY)};
  if (file.number < 0) fail(-file.number);
  data_ = map(file.number, 0, static_cast<uint64_t>(status_of_regular(file.number).st_size));
}

MappedFile::MappedFile(const FileRange& range)
    : lead_(static_cast<size_t>(range.offset % system_page_size())) {
  if (!std::in_range<int>(range.descriptor)) fail(EBADF);
  const auto descriptor = static_cast<int>(range.descriptor);
  // Reading a page beyond the end of the file would kill the process.
  const auto size = static_cast<uint64_t>(status_of_regular(descriptor).st_size);
  if (range.offset > size || range.size > size - range.offset) fail(ERANGE);
  data_ = map(descriptor, range.offset - lead_, range.size + lead_);
}

void MappedFile::prefer_huge_pages() const {
#ifdef __linux__
  // The first advice is for what is yet to be read from disk, and the second for what is cached.
  constexpr int kCollapse = 25;  // MADV_COLLAPSE, which older headers lack
  for (const int advice : {MADV_HUGEPAGE, kCollapse})
    madvise(data_.get(), data_.get_deleter().size, advice);
#endif
}

void MappedFile::release() const { madvise(data_.get(), data_.get_deleter().size, MADV_DONTNEED); }

File::File(const std::filesystem::path& path, Mode mode) {
  // NOLINTBEGIN(bugprone-signed-bitwise): the flags are ints
  const int flags = mode == Mode::kRead           ? O_RDONLY
                    : mode == Mode::kUpdate       ? O_RDWR | O_CREAT
                    : mode == Mode::kUpdateNoLink ? O_RDWR | O_CREAT | O_NOFOLLOW
                                                  : O_RDWR | O_CREAT | O_EXCL;
  // NOLINTEND(bugprone-signed-bitwise)
  const mode_t permissions = mode == Mode::kNewShared ? 0666 : 0600;
  Descriptor file{try_open(path, flags, permissions)};
  if (file.number < 0) fail(-file.number);
  const struct stat status = status_of_regular(file.number);
  // The host's umask may have taken the owner's own rights from a new file.
  const mode_t own = 0600;
  if (mode != Mode::kRead && status.st_size == 0 && (status.st_mode & own) != own)
    fchmod(file.number, status.st_mode | own);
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
  checked([&] { return sync_to_device(native(handle_)); });
}

std::unique_ptr<File> File::try_lock(const std::filesystem::path& path, Mode mode) {
  auto file = std::make_unique<File>(path, mode);
  checked([&] {
    file->is_locked_ = flock(native(file->handle_), LOCK_EX | LOCK_NB) == 0;
    return file->is_locked_ || errno == EWOULDBLOCK ? 0 : -1;
  });
  return file->is_locked_ ? std::move(file) : nullptr;
}

FileWatch::FileWatch(const std::filesystem::path& path)
    : descriptor_(try_open(path, O_RDONLY)), first_(stamp()) {}

FileWatch::~FileWatch() {
  if (descriptor_ >= 0) close(descriptor_);
}

// A file that was replaced or deleted has no link left. NFS renames it instead, which sets its
// time.
FileWatch::Stamp FileWatch::stamp() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || status.st_nlink == 0) return std::nullopt;
  return {{static_cast<int64_t>(status.st_nlink), status.st_size, status.st_ctime}};
}

std::filesystem::path system_path(const std::filesystem::path& path) { return path; }

PathKind path_kind(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return PathKind::kUnknown;
  return S_ISDIR(status.st_mode) ? PathKind::kFolder : PathKind::kFile;
}

std::vector<std::filesystem::path> list_folder(const std::filesystem::path& path) {
  std::error_code unread;
  return {std::filesystem::directory_iterator(path, unread), {}};
}

bool remove_file(const std::filesystem::path& path, std::error_code& failure) {
  return std::filesystem::remove(path, failure);
}

void make_folder(const std::filesystem::path& path) { std::filesystem::create_directories(path); }

void make_private_folder(const std::filesystem::path& path) {
  // mkdir takes a last dot for a folder that must be there already.
  const bool names_its_parent = path.filename() == "." || path.filename().empty();
  if (names_its_parent && path.has_relative_path() && path.has_parent_path())
    return make_private_folder(path.parent_path());
  if (std::filesystem::is_directory(path)) {
    if (std::filesystem::is_empty(path)) chmod(path.c_str(), 0700);
    return;
  }
  const std::filesystem::path parent = (path / "..").lexically_normal();
  make_folder(parent);
  if (mkdir(path.c_str(), 0700) == 0) {
    chmod(path.c_str(), 0700);  // whatever the umask
  } else if (errno != EEXIST) {
    fail(errno);
  }
  if (!std::filesystem::is_directory(path)) fail(ENOTDIR);
  sync_folder(parent);
}

void replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (rename(from.c_str(), to.c_str()) != 0) fail(errno);
  sync_folder(to.has_parent_path() ? to.parent_path() : ".");
}

void replace_mapped_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  replace_file(from, to);
}

void sync_folder(const std::filesystem::path& path) {
  const Descriptor folder{try_open(path, O_RDONLY | O_DIRECTORY)};
  // Some file systems cannot, and some folders may be written but not opened.
  if (folder.number < 0) return;
  if (repeated([&] { return sync_to_device(folder.number); }) != 0 && errno != EINVAL) fail(errno);
}

size_t Pages::page_size() { return system_page_size(); }

void Pages::discard([[maybe_unused]] char* data, [[maybe_unused]] size_t size) {
#ifdef __APPLE__
  // There the advice frees nothing. New pages in their place do.
  static_cast<void>(mmap(data, size, PROT_READ | PROT_WRITE, kAnonymous | MAP_FIXED, -1, 0));
#elif !defined(__EMSCRIPTEN__)  // whose memory never shrinks
  madvise(data, size, MADV_DONTNEED);
#endif
}

void Pages::Free::operator()(void* data) const { munmap(data, size); }

Pages::Pages(size_t size) : data_(nullptr, Free{size}) {
  void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, kAnonymous, -1, 0);
  if (data == MAP_FAILED) throw std::bad_alloc();
  data_.reset(data);
#ifdef __linux__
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
  value != nullptr ? setenv(name, value, 1) : unsetenv(name);  // NOLINT(concurrency-mt-unsafe)
}

int64_t process_id() { return getpid(); }

bool around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  return pthread_atfork(before, in_parent, in_child) == 0;
}

bool before_exit(void (*call)()) { return std::atexit(call) == 0; }

// exit() first destroys its thread's own variables. Only glibc is known not to do so as well for a
// main thread that merely ends.
bool before_main_thread_exits([[maybe_unused]] void (*call)()) {
#ifdef __GLIBC__
  struct Watch {
    void (*call)();
    ~Watch() { call(); }
  };
  if (syscall(SYS_gettid) == getpid()) {
#ifdef __clang__
#pragma clang diagnostic ignored "-Wexit-time-destructors"
#endif
    thread_local const Watch watch{call};
    return true;
  }
#endif
  return false;
}

std::filesystem::path own_folder() { return folder_when_loaded; }

}  // namespace ec
