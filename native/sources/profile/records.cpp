#include "sources/profile/records.h"

#include <string_view>

#include "base/bytes.h"
#include "sources/profile/journal.h"

namespace ec {
namespace {

using ListSize = uint32_t;

[[noreturn]] void fail_record() { throw JournalFault("has a damaged record"); }

template <class Value>
void put_value(Text& record, const Value& value) {
  if constexpr (std::same_as<Value, Text>) {
    record.append(bytes_of(static_cast<ListSize>(value.size()))).append(value);
  } else if constexpr (requires { value.size(); }) {
    record.append(bytes_of(static_cast<ListSize>(value.size())));
    for (const auto& item : value) put_value(record, item);
  } else {
    record.append(bytes_of(value));
  }
}

template <class Value>
Value take_value(std::string_view& record) {
  if constexpr (std::same_as<Value, bool>) {
    return take_value<uint8_t>(record) != 0;
  } else if constexpr (std::same_as<Value, Text>) {
    const auto size = take_value<ListSize>(record);
    if (size > record.size()) fail_record();
    Text text(record.substr(0, size));
    record.remove_prefix(size);
    return text;
  } else if constexpr (requires(Value list) { list.size(); }) {
    Value list;
    for (auto left = take_value<ListSize>(record); left > 0; --left) {
      list.insert(list.end(), take_value<typename Value::value_type>(record));
    }
    return list;
  } else {
    const std::optional<Value> value = take<Value>(record);
    if (!value) fail_record();
    return *value;
  }
}

template <class Record>
Record take_record(std::string_view bytes) {
  Record record;
  for_each_field(record, [&]<class Value>(const char*, Value& value) {
    value = take_value<Value>(bytes);
    if constexpr (std::same_as<Value, Text> && !std::same_as<Record, OwnEntry>) {
      if (!can_be_indexed(value)) fail_record();
    }
    if constexpr (std::same_as<Value, Date>) {
      if (value < 0 || value > kLastDate) fail_record();
    }
  });
  if (!bytes.empty()) fail_record();
  return record;
}

}  // namespace

Wiped<Text> to_records(const Contents& contents) {
  Wiped<Text> records;
  const auto put = [&](uint8_t kind, const char*, const auto& list) {
    for (const auto& item : list) {
      Text& record = records.emplace_back(bytes_of(kind));
      for_each_field(record_in(item),
                     [&](const char*, const auto& value) { put_value(record, value); });
    }
  };
  for_each_kind(put, contents);
  return records;
}

Contents from_records(const Wiped<Text>& records) {
  Contents contents;
  for (std::string_view record : records) {
    const auto own_kind = take_value<uint8_t>(record);
    bool is_known = false;
    const auto read = [&]<class List>(uint8_t kind, const char*, List& list) {
      if (kind != own_kind) return;
      push_record(list, take_record<RecordOf<List>>(record));
      is_known = true;
    };
    for_each_kind(read, contents);
    if (!is_known) throw NewerJournal("has a kind of record that is newer than this version");
  }
  return contents;
}

}  // namespace ec
