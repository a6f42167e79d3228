// "Label: value" lines, and what each value looks like.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/wiped.h"
#include "language/mail/lines.h"

namespace ec::mail {

enum class Value : uint8_t {
  kEmpty,
  kWord,     // one word that may be a name, or a town
  kName,     // or several
  kAddress,  // with no name
  kMailbox,  // a name with its address
  kDate,     // or a time alone
  kMoment,   // a date with one time
  kFigure,   // an amount, a telephone number, or a span of hours
  kReply,    // it has a short label of its own, such as "Re:"
  kOther,
};

// Most labels are unknown. The known ones settle what the values leave open.
enum class Label : uint8_t { kUnknown, kSender, kSent, kCopy, kSubject, kEnglish, kOfAForm };

struct Field {
  Text name;
  Label label = Label::kUnknown;
  Value value = Value::kOther;
  Text text = {};                // of the value, on one line
  size_t size = 1;               // in lines
  bool has_value_below = false;  // as in the cells of a table

  bool has_address() const { return value == Value::kAddress || value == Value::kMailbox; }
  bool is_party() const { return value == Value::kWord || value == Value::kName || has_address(); }
  bool has_date() const { return value == Value::kDate || value == Value::kMoment; }
};

Value read_value(std::string_view plain);
// The field that starts on the first line, with the lines that its value is wrapped onto.
std::optional<Field> read_field(Lines lines);

}  // namespace ec::mail
