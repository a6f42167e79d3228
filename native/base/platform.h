// Every call into the operating system. Failures are std::system_error or std::runtime_error.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace ec {

struct Unmap {
  size_t size = 0;
  void operator()(void* data) const;
};

// A part of a file that is open for reading.
struct FileRange {
  int64_t descriptor;  // a HANDLE on Windows
  uint64_t offset;
  uint64_t size;
};

class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  // The file may be closed afterwards.
  explicit MappedFile(const FileRange& range);
  std::string_view bytes() const {
    return std::string_view(static_cast<const char*>(data_.get()), data_.get_deleter().size)
        .substr(lead_);
  }
  // For a file that is read whole, again and again: it may have more small pages than the TLB
  // holds. This may read it, and a system may refuse.
  void prefer_huge_pages() const;
  // Its pages no longer count as the process's memory, until they are read again.
  void release() const;

 private:
  std::unique_ptr<void, Unmap> data_;
  size_t lead_ = 0;  // a mapping must start on a page, and a range need not
};

// An open file. One that it creates is for its owner alone, unless it is kShared.
class File {
 public:
  enum class Mode : uint8_t {
    kRead,
    kUpdate,        // created if it is missing
    kUpdateNoLink,  // the same, for a folder that others write in. POSIX then follows no link
    kNew,           // it must not exist
    kNewShared,     // the same, with the usual permissions
    kScratch,       // the same as kNew, and gone once it is closed, even by a crash
  };

  File(const std::filesystem::path& path, Mode mode);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  uint64_t size() const;
  // Fewer bytes than asked for only at the end of the file.
  size_t read(uint64_t offset, char* data, size_t size) const;
  void write(uint64_t offset, std::string_view bytes);
  void resize(uint64_t size);
  // Returns when the device has the bytes.
  void sync();

  // Opens a file, and excludes other holders, in this process too, until it is closed. None if
  // there is one.
  static std::unique_ptr<File> try_lock(const std::filesystem::path& path,
                                        Mode mode = Mode::kUpdate);

 private:
  intptr_t handle_;
  bool is_locked_ = false;
};

// Tells cheaply, without reading it, whether a file was written, replaced or deleted.
class FileWatch {
 public:
  explicit FileWatch(const std::filesystem::path& path);
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;
  ~FileWatch();

  // True also where that cannot be told.
  bool has_changed() const { return !first_ || stamp() != first_; }

 private:
  using Stamp = std::optional<std::array<int64_t, 3>>;
  Stamp stamp() const;

#ifdef _WIN32
  std::filesystem::path path_;  // an open handle would keep others from replacing the file
#else
  int descriptor_;
#endif
  Stamp first_;
};

// As the system takes it at any length, for another library to open. The standard library cannot
// take that form apart on Windows, so the functions here stand in for its own.
std::filesystem::path system_path(const std::filesystem::path& path);
enum class PathKind : uint8_t { kUnknown, kFolder, kFile };
PathKind path_kind(const std::filesystem::path& path);
// Empty if the folder cannot be read.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& path);
// False if there was none, or with a failure.
bool remove_file(const std::filesystem::path& path, std::error_code& failure);
// With its parents.
void make_folder(const std::filesystem::path& path);
// The same, but the folder itself is for its owner alone, unless it holds files already.
void make_private_folder(const std::filesystem::path& path);
// Atomic, and lasting once it returns.
void replace_file(const std::filesystem::path& from, const std::filesystem::path& to);
// The same for a file that processes keep mapped. They go on with the old one. On Windows that must
// first move aside, so for a moment there is none.
void replace_mapped_file(const std::filesystem::path& from, const std::filesystem::path& to);
// Makes the folder's list of files last.
void sync_folder(const std::filesystem::path& path);

// Zeroed memory that costs nothing until it is written, and is left out of core dumps on Linux.
class Pages {
 public:
  explicit Pages(size_t size);
  void* data() const { return data_.get(); }
  // Hands the whole pages of a range back to the system. The range must hold zeros.
  void release(size_t offset, size_t size) noexcept {
    const size_t page = page_size();
    const size_t begin = (offset + page - 1) / page * page, end = (offset + size) / page * page;
    if (begin < end) discard(static_cast<char*>(data()) + begin, end - begin);
  }

 private:
  static size_t page_size();
  static void discard(char* data, size_t size);

  struct Free {
    size_t size;
    void operator()(void* data) const;
  };
  std::unique_ptr<void, Free> data_;
};

// The library stays loaded until the process ends. A bare name is left to the system's loader,
// except on Windows, where it means the program's folder.
void* load_symbol(const std::filesystem::path& library, const char* name);

// Of the library or program that holds this code. Empty if it is not known.
std::filesystem::path own_folder();

// For a path that is used later, when the host may have changed its working folder. It stays as it
// is if it is empty, or if that folder is gone.
inline std::filesystem::path anchored(const std::filesystem::path& path) {
  std::error_code failure;
  const std::filesystem::path whole = path.empty() ? path : absolute(path, failure);
  return failure ? path : whole;
}

// The file name of a shared library.
inline std::string library_file(std::string_view name) {
#ifdef _WIN32
  return std::string(name) + ".dll";
#elif defined(__APPLE__)
  return "lib" + std::string(name) + ".dylib";
#else
  return "lib" + std::string(name) + ".so";
#endif
}

// With no value, the variable is removed. Either races with threads that read the environment.
void set_environment(const char* name, const char* value);

int64_t process_id();
// Both return whether the calls will be made.
bool around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());
// At exit, while other threads still run, and before older statics are destroyed.
bool before_exit(void (*call)());
// Before every handler, if it is the main thread that exits. That thread must ask, and only once.
bool before_main_thread_exits(void (*call)());

// Those that the calling thread may run on.
size_t usable_cores();

struct CpuFeatures {
  bool avx2 = false;  // with FMA and F16C
  bool avx_vnni = false;
  bool avx512_vnni = false;
  bool neon_dot = false;
};
CpuFeatures cpu_features();

inline std::string printable(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace ec
