// The file format of a profile: a header, then checksummed records that are only ever appended.
//
// A record counts once the header's size covers it, and the header is written after the record is
// on disk. So what a crash leaves lies beyond that size, and any fault within it is damage.
// Writers hold the profile's lock. A reader without it may see a fault that is gone when it reads
// again.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "base/wiped.h"
#include "sources/profile/storage.h"

namespace ec {

struct JournalHeader {
  static constexpr std::array<char, 8> kMagic = {'E', 'C', 'M', 'E', 'M', 'O', 'R', 'Y'};
  static constexpr uint64_t kVersion = 2;

  std::array<char, 8> magic = kMagic;
  uint64_t version = kVersion;
  uint64_t size = 0;        // in bytes, this header included. It grows with each record
  uint64_t rewrite_id = 0;  // changes whenever the file is written anew
  uint64_t forget_id = 0;   // changes whenever something is forgotten
  // In the file of SimHashes, the bundle that computed them. In the log, the edition of the
  // rules that have scrubbed all of it.
  uint64_t bundle = 0;
  uint32_t accepted = 0;
  uint32_t rejected = 0;
  uint64_t checksum = 0;

  bool operator==(const JournalHeader&) const = default;
};

// what() continues a sentence that starts with the file's name.
struct JournalFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct NewerJournal : JournalFault {
  using JournalFault::JournalFault;
};

// Members throw JournalFault and std::system_error.
class Journal {
 public:
  // No sound file comes near it.
  static constexpr uint64_t kLargest = uint64_t{64} << 20U;

  Journal(std::shared_ptr<Storage> storage, std::string file)
      : storage_(std::move(storage)), file_(std::move(file)) {}
  const std::string& file() const { return file_; }
  std::unique_ptr<Storage::Watch> watch() const { return storage_->watch(file_); }

  // None if there is no file.
  std::optional<JournalHeader> header() const;
  // Those from the size of an earlier header with the same rewrite_id, or 0, to the size of this
  // one.
  Wiped<Text> records(uint64_t from, const JournalHeader& header) const;

  // Each returns the new header. If it throws, it has taken effect wholly or not at all.
  JournalHeader append(JournalHeader header, const Wiped<Text>& records) const;
  JournalHeader rewrite(JournalHeader header, const Wiped<Text>& records) const;
  // Not synced: it is for what may be lost.
  JournalHeader overwrite_header(JournalHeader header) const;

  void remove() const;

  static uint64_t size_of(std::string_view record);

 private:
  void remove_partial_files() const;

  std::shared_ptr<Storage> storage_;
  std::string file_;
};

}  // namespace ec
