#include "text/recipients.h"

#include "text/words.h"

namespace ec {
namespace {

Text name_of_recipient(std::string_view recipient) {
  std::string_view name = trimmed(recipient.substr(0, recipient.find('<')));
  if (name.size() >= 2 && name.front() == name.back() && (name[0] == '"' || name[0] == '\'')) {
    name = trimmed(name.substr(1, name.size() - 2));
  }
  if (name.find('@') != std::string_view::npos) return {};
  const size_t comma = name.find(',');
  if (comma == std::string_view::npos) return Text(name);
  return Text(trimmed(name.substr(comma + 1))).append(" ").append(trimmed(name.substr(0, comma)));
}

}  // namespace

Text names_of(std::string_view recipients) {
  Text names;
  bool is_quoted = false;
  size_t begin = 0;
  for (size_t at = 0; at <= recipients.size(); ++at) {
    if (at < recipients.size()) {
      is_quoted ^= recipients[at] == '"';
      if (is_quoted || (recipients[at] != ',' && recipients[at] != ';')) continue;
    }
    const Text name = name_of_recipient(recipients.substr(begin, at - begin));
    if (!name.empty()) names.append(names.empty() ? "" : ", ").append(name);
    begin = at + 1;
  }
  return names;
}

}  // namespace ec
