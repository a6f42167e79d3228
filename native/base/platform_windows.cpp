#define NOMINMAX 1
#include <windows.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <system_error>

#include "base/platform.h"

namespace ec {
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

constexpr uint64_t kMappingStep = 65536;  // the allocation granularity of every Windows

std::unique_ptr<void, Unmap> map(HANDLE file, uint64_t offset, uint64_t size) {
  if (size == 0) return nullptr;
  const Handle mapping(CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr),
                       CloseHandle);
  const OVERLAPPED place = at_offset(offset);
  void* data = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, place.OffsetHigh, place.Offset,
                                       static_cast<size_t>(size))
                       : nullptr;
  if (data == nullptr && GetLastError() == ERROR_NOT_ENOUGH_MEMORY) throw std::bad_alloc();
  if (data == nullptr) fail();
  return {data, Unmap{static_cast<size_t>(size)}};
}

bool try_move(const std::filesystem::path& from, const std::filesystem::path& to) {
  return MoveFileExW(system_path(from).c_str(), system_path(to).c_str(),
                     MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

// Why the last call failed.
bool is_in_use() {
  return GetLastError() == ERROR_ACCESS_DENIED || GetLastError() == ERROR_SHARING_VIOLATION;
}

bool is_missing() {
  return GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
}

std::filesystem::path folder_of(HMODULE module) {
  std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
  name.resize(GetModuleFileNameW(module, name.data(), UNICODE_STRING_MAX_CHARS));
  return std::filesystem::path(name).parent_path();
}

// Pinned: a thread of ours may outlive the last handle, so FreeLibrary must not unmap its code.
const HMODULE own_module = [] {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<LPCWSTR>(&own_folder), &module);
  return module;
}();

}  // namespace

void Unmap::operator()(void* data) const { UnmapViewOfFile(data); }

MappedFile::MappedFile(const std::filesystem::path& path) {
  HANDLE opened =
      CreateFileW(system_path(path).c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                  nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (opened == INVALID_HANDLE_VALUE) fail();
  const Handle file(opened, CloseHandle);
  LARGE_INTEGER size;
  if (!GetFileSizeEx(opened, &size)) fail();
  data_ = map(opened, 0, static_cast<uint64_t>(size.QuadPart));
}

MappedFile::MappedFile(const FileRange& range)
    : lead_(static_cast<size_t>(range.offset % kMappingStep)) {
  data_ = map(native(static_cast<intptr_t>(range.descriptor)), range.offset - lead_,
              range.size + lead_);
}

// Unlocking pages that are not locked takes them out of the working set.
void MappedFile::prefer_huge_pages() const {}  // Windows has none for files

void MappedFile::release() const { VirtualUnlock(data_.get(), data_.get_deleter().size); }

File::File(const std::filesystem::path& path, Mode mode) {
  const DWORD access = mode == Mode::kRead ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE;
  const DWORD creation = mode == Mode::kRead                                    ? OPEN_EXISTING
                         : mode == Mode::kUpdate || mode == Mode::kUpdateNoLink ? OPEN_ALWAYS
                                                                                : CREATE_NEW;
  const DWORD flags = mode == Mode::kScratch ? FILE_FLAG_DELETE_ON_CLOSE : FILE_ATTRIBUTE_NORMAL;
  HANDLE opened = CreateFileW(system_path(path).c_str(), access,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              creation, flags, nullptr);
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

std::unique_ptr<File> File::try_lock(const std::filesystem::path& path, Mode mode) {
  std::unique_ptr<File> file;
  try {
    file = std::make_unique<File>(path, mode);
  } catch (const std::system_error& error) {
    // Node has no other lock than to open the file for itself alone.
    if (error.code().value() == ERROR_SHARING_VIOLATION) return nullptr;
    throw;
  }
  OVERLAPPED start = at_offset(0);
  const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
  file->is_locked_ = LockFileEx(native(file->handle_), flags, 0, 1, 0, &start) != 0;
  if (!file->is_locked_ && GetLastError() != ERROR_LOCK_VIOLATION) fail();
  return file->is_locked_ ? std::move(file) : nullptr;
}

FileWatch::FileWatch(const std::filesystem::path& path)
    : path_(system_path(path)), first_(stamp()) {}

FileWatch::~FileWatch() = default;

FileWatch::Stamp FileWatch::stamp() const {
  WIN32_FILE_ATTRIBUTE_DATA data;
  if (!GetFileAttributesExW(path_.c_str(), GetFileExInfoStandard, &data)) return std::nullopt;
  return {
      {data.nFileSizeLow, data.ftLastWriteTime.dwHighDateTime, data.ftLastWriteTime.dwLowDateTime}};
}

// Beyond MAX_PATH a path needs a prefix, unless the user and the host have both opted out. The
// prefix also stops Windows from resolving slashes and dots, so that is done first.
std::filesystem::path system_path(const std::filesystem::path& path) {
  constexpr size_t kLongestPlain = MAX_PATH - 13;  // a folder must leave room for a short name
  std::wstring whole(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  if (whole.size() <= kLongestPlain) return path;
  whole.resize(
      GetFullPathNameW(path.c_str(), static_cast<DWORD>(whole.size()), whole.data(), nullptr));
  if (whole.starts_with(LR"(\\?\)") || whole.starts_with(LR"(\\.\)")) return whole;
  return whole.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + whole.substr(1) : LR"(\\?\)" + whole;
}

PathKind path_kind(const std::filesystem::path& path) {
  const DWORD attributes = GetFileAttributesW(system_path(path).c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return PathKind::kUnknown;
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? PathKind::kFolder : PathKind::kFile;
}

std::vector<std::filesystem::path> list_folder(const std::filesystem::path& path) {
  WIN32_FIND_DATAW found;
  HANDLE first = FindFirstFileW(system_path(path / L"*").c_str(), &found);
  if (first == INVALID_HANDLE_VALUE) return {};
  const Handle search(first, FindClose);
  std::vector<std::filesystem::path> entries;
  do {
    const std::wstring_view name = found.cFileName;
    if (name != L"." && name != L"..") entries.push_back(path / name);
  } while (FindNextFileW(first, &found));
  return entries;
}

bool remove_file(const std::filesystem::path& path, std::error_code& failure) {
  failure.clear();
  if (DeleteFileW(system_path(path).c_str())) return true;
  if (!is_missing()) failure.assign(static_cast<int>(GetLastError()), std::system_category());
  return false;
}

void make_folder(const std::filesystem::path& path) {
  const auto is_made = [&] {
    if (CreateDirectoryW(system_path(path).c_str(), nullptr)) return true;
    const DWORD cause = GetLastError();
    const bool is_there = path_kind(path) == PathKind::kFolder;
    SetLastError(cause);
    return is_there;
  };
  if (is_made()) return;
  if (!is_missing() || !path.has_relative_path()) fail();
  make_folder(path.parent_path());
  if (!is_made()) fail();
}

// The folder inherits its parent's access list, which under a user's home is private.
void make_private_folder(const std::filesystem::path& path) { make_folder(path); }

void replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  // A reader or a virus scanner has a file open only for a moment.
  for (int tries = 100; !try_move(from, to); Sleep(10)) {
    if (!is_in_use() || --tries == 0) fail();
  }
}

void replace_mapped_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (try_move(from, to)) return;
  if (!is_in_use() || path_kind(to) != PathKind::kFile) return replace_file(from, to);
  // A mapped file can be renamed, but perhaps not deleted. Then a later call takes its place.
  constexpr int kMostInUse = 64;
  std::filesystem::path aside;
  for (int number = 0;; ++number) {
    aside = to.parent_path() / (L'.' + to.filename().native() + L".old" + std::to_wstring(number));
    if (try_move(to, aside)) break;
    if (number == kMostInUse) fail();
  }
  try {
    replace_file(from, to);
  } catch (const std::system_error&) {
    try_move(aside, to);
    throw;
  }
  DeleteFileW(system_path(aside).c_str());
}

void sync_folder(const std::filesystem::path&) {}  // NTFS journals its folders

size_t Pages::page_size() { return 4096; }

// The pages stay committed, so this cannot fail. They come back as they were or as zeros, which is
// the same.
void Pages::discard(char* data, size_t size) {
  VirtualAlloc(data, size, MEM_RESET, PAGE_READWRITE);
  VirtualUnlock(data, size);
}

void Pages::Free::operator()(void* data) const { VirtualFree(data, 0, MEM_RELEASE); }

Pages::Pages(size_t size)
    : data_(VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE), Free{size}) {
  if (!data_) throw std::bad_alloc();
}

void* load_symbol(const std::filesystem::path& library, const char* name) {
  // Never a search: System32 holds an older onnxruntime.dll.
  const std::filesystem::path whole =
      library.has_parent_path() ? absolute(library) : folder_of(nullptr) / library;
  HMODULE module = LoadLibraryExW(whole.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  FARPROC symbol = module != nullptr ? GetProcAddress(module, name) : nullptr;
  if (symbol == nullptr) fail();
  return reinterpret_cast<void*>(symbol);
}

void set_environment(const char* name, const char* value) {
  _putenv_s(name, value != nullptr ? value : "");
}

int64_t process_id() { return GetCurrentProcessId(); }

bool around_fork(void (*)(), void (*)(), void (*)()) { return false; }

// Windows ends all other threads before it runs a library's handlers.
bool before_exit(void (*)()) { return false; }

bool before_main_thread_exits(void (*)()) { return false; }

std::filesystem::path own_folder() {
  return own_module != nullptr ? folder_of(own_module) : std::filesystem::path();
}

}  // namespace ec
