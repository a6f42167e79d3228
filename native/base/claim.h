// Whose a temporary file is. A claim ends with its process, so a file that can be claimed is one
// that a killed process has left.
#pragma once

#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

#include "base/platform.h"

namespace ec {

// Marks the file as in use, from before it exists. If it is held, its end removes the file.
class Claim {
 public:
  // A name that `is_new` is held also where a folder takes no locks, since nobody else can then
  // claim it either.
  Claim(std::filesystem::path file, bool is_new) : file_(std::move(file)), lock_path_(file_) {
    lock_path_ += ".lock";
    try {
      lock_ = File::try_lock(lock_path_, File::Mode::kUpdateNoLink);
      is_held_ = lock_ != nullptr;
    } catch (const std::system_error&) {
      is_held_ = is_new;
    }
  }
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim() { end(); }

  bool is_held() const { return is_held_; }

  void end() {
    if (!std::exchange(is_held_, false)) return;
    std::error_code ignored;
    remove_file(file_, ignored);
    lock_.reset();
    remove_file(lock_path_, ignored);
  }

 private:
  const std::filesystem::path file_;
  std::filesystem::path lock_path_;
  std::unique_ptr<File> lock_;
  bool is_held_ = false;
};

}  // namespace ec
