#include "sources/profile/journal.h"

#include <algorithm>
#include <array>
#include <string>
#include <system_error>

#include "base/bytes.h"

namespace ec {
namespace {

// A record is its size, its checksum and its bytes.
using RecordSize = uint32_t;
using Checksum = uint64_t;

// A new edition of a file has the first ending until it is whole. A crash may have left text under
// either: Node used the second in profiles of format 1.
constexpr std::array kPartialEndings = {".new", ".partial"};

Text framed(const Wiped<Text>& records) {
  Text bytes;
  for (const Text& record : records) {
    bytes.append(bytes_of(static_cast<RecordSize>(record.size())));
    bytes.append(bytes_of(Checksum{hash_bytes(record)})).append(record);
  }
  return bytes;
}

JournalHeader sealed(JournalHeader header) {
  header.checksum = seal_of(header);
  return header;
}

}  // namespace

uint64_t Journal::size_of(std::string_view record) {
  return sizeof(RecordSize) + sizeof(Checksum) + record.size();
}

std::optional<JournalHeader> Journal::header() const {
  const std::optional<Storage::Piece> piece = storage_->read(file_, 0, sizeof(JournalHeader));
  if (!piece) return std::nullopt;
  std::string_view bytes = piece->bytes;
  const std::optional<JournalHeader> taken = take<JournalHeader>(bytes);
  if (!taken) throw JournalFault("is cut short");
  const JournalHeader& header = *taken;
  if (header.magic != JournalHeader::kMagic || header.checksum != seal_of(header)) {
    throw JournalFault("has a damaged header");
  }
  if (header.version > JournalHeader::kVersion) {
    throw NewerJournal("is of format " + std::to_string(header.version) +
                       ", which is newer than this version reads");
  }
  if (header.size < sizeof header || header.size > kLargest) throw JournalFault("is damaged");
  if (header.size > piece->file_size) throw JournalFault("is cut short");
  return header;
}

Wiped<Text> Journal::records(uint64_t from, const JournalHeader& header) const {
  from = std::clamp<uint64_t>(from, sizeof header, header.size);
  const auto wanted = static_cast<size_t>(header.size - from);
  const Text bytes = storage_->read(file_, from, wanted).value_or(Storage::Piece{}).bytes;
  if (bytes.size() != wanted) throw JournalFault("is cut short");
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
  try {
    storage_->append(file_, header.size, bytes);
  } catch (const std::system_error&) {
    storage_->append(file_, header.size, {});
    throw;
  }
  header.size += bytes.size();
  header = sealed(header);
  storage_->overwrite(file_, bytes_of(header), Storage::Writing::kLasting);
  return header;
}

JournalHeader Journal::rewrite(JournalHeader header, const Wiped<Text>& records) const {
  Text bytes = framed(records);
  header.rewrite_id = random_id();
  header.size = sizeof header + bytes.size();
  header = sealed(header);
  bytes.insert(0, bytes_of(header));
  const std::string partial = file_ + kPartialEndings.front();
  remove_partial_files();
  try {
    storage_->append(partial, 0, bytes);
    storage_->replace(file_, partial);
  } catch (const std::system_error&) {
    storage_->remove(partial);
    throw;
  }
  return header;
}

JournalHeader Journal::overwrite_header(JournalHeader header) const {
  header = sealed(header);
  storage_->overwrite(file_, bytes_of(header), Storage::Writing::kMayBeLost);
  return header;
}

void Journal::remove() const {
  remove_partial_files();
  storage_->remove(file_);
}

void Journal::remove_partial_files() const {
  for (const char* ending : kPartialEndings) storage_->remove(file_ + ending);
}

}  // namespace ec
