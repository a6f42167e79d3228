#include "sources/profile/journal.h"

#include <algorithm>
#include <string>
#include <system_error>

#include "base/bytes.h"
#include "base/platform.h"

namespace ec {
namespace {

// A record is its size, its checksum and its bytes.
using RecordSize = uint32_t;
using Checksum = uint64_t;

Text framed(const Wiped<Text>& records) {
  Text bytes;
  for (const Text& record : records) {
    bytes.append(bytes_of(static_cast<RecordSize>(record.size())));
    bytes.append(bytes_of(Checksum{hash_bytes(record)})).append(record);
  }
  return bytes;
}

JournalHeader write_header(File& file, JournalHeader header) {
  header.checksum = seal_of(header);
  file.write(0, bytes_of(header));
  return header;
}

}  // namespace

uint64_t Journal::size_of(std::string_view record) {
  return sizeof(RecordSize) + sizeof(Checksum) + record.size();
}

std::optional<JournalHeader> Journal::header() const {
  JournalHeader header;
  uint64_t size = 0;
  try {
    const File file(path_, File::Mode::kRead);
    const size_t read = file.read(0, reinterpret_cast<char*>(&header), sizeof header);
    if (read != sizeof header) throw JournalFault("is cut short");
    size = file.size();
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return std::nullopt;
    throw;
  }
  if (header.magic != JournalHeader::kMagic || header.checksum != seal_of(header)) {
    throw JournalFault("has a damaged header");
  }
  if (header.version > JournalHeader::kVersion) {
    throw NewerJournal("is of format " + std::to_string(header.version) +
                       ", which is newer than this version reads");
  }
  if (header.size < sizeof header || header.size > kLargest) throw JournalFault("is damaged");
  if (header.size > size) throw JournalFault("is cut short");
  return header;
}

Wiped<Text> Journal::records(uint64_t from, const JournalHeader& header) const {
  from = std::clamp<uint64_t>(from, sizeof header, header.size);
  Text bytes(header.size - from, 0);
  if (File(path_, File::Mode::kRead).read(from, bytes.data(), bytes.size()) != bytes.size()) {
    throw JournalFault("is cut short");
  }
  Wiped<Text> records;
  for (std::string_view rest = bytes; !rest.empty(); rest.remove_prefix(records.back().size())) {
    const auto size = take<RecordSize>(rest);
    const auto checksum = take<Checksum>(rest);
    if (!size || !checksum || *size > rest.size() ||
        hash_bytes(rest.substr(0, *size)) != *checksum) {
      throw JournalFault("has a damaged record");
    }
    records.emplace_back(rest.substr(0, *size));
  }
  return records;
}

JournalHeader Journal::append(JournalHeader header, const Wiped<Text>& records) const {
  const Text bytes = framed(records);
  File file(path_, File::Mode::kUpdate);
  file.resize(header.size);
  try {
    file.write(header.size, bytes);
    file.sync();
  } catch (const std::system_error&) {
    file.resize(header.size);
    throw;
  }
  header.size += bytes.size();
  header = write_header(file, header);
  file.sync();
  return header;
}

JournalHeader Journal::rewrite(JournalHeader header, const Wiped<Text>& records) const {
  const Text bytes = framed(records);
  header.rewrite_id = random_id();
  header.size = sizeof header + bytes.size();
  std::filesystem::remove(partial_path());
  try {
    {
      File file(partial_path(), File::Mode::kNew);
      header = write_header(file, header);
      file.write(sizeof header, bytes);
      file.sync();
    }
    replace_file(partial_path(), path_);
  } catch (const std::system_error&) {
    std::filesystem::remove(partial_path());
    throw;
  }
  return header;
}

JournalHeader Journal::overwrite_header(JournalHeader header) const {
  File file(path_, File::Mode::kUpdate);
  return write_header(file, header);
}

void Journal::remove() const {
  std::filesystem::remove(partial_path());
  std::filesystem::remove(path_);
  sync_folder(path_.parent_path());
}

std::filesystem::path Journal::partial_path() const {
  return std::filesystem::path(path_) += ".new";
}

}  // namespace ec
