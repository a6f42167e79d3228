// IPv4 and IPv6 addresses.
#include <algorithm>

#include "language/pii/labels.h"
#include "language/pii/scanners.h"

namespace ec::pii {
namespace {

size_t ipv4_end(const PlainText& text, size_t at) {
  for (int part = 0; part < 4; ++part) {
    if (part > 0 && text[at++] != '.') return 0;
    const size_t end = text.skip(at, digit, 4);
    const std::string_view number = text.slice(at, end);
    if (number.empty() || number.size() > 3 || (number.size() == 3 && number > "255")) return 0;
    at = end;
  }
  return text[at] == '.' && digit(text[at + 1]) ? 0 : at;
}

size_t ipv6_end(const PlainText& text, size_t begin) {
  size_t at = begin, end = 0, groups = 0;
  bool shortened = false;
  while (groups < 8) {
    if (!shortened && text.has(at, "::")) {
      shortened = true;
      end = at += 2;
    } else if (groups > 0 && text[at++] != ':') {
      break;
    }
    if (const size_t embedded = ipv4_end(text, at)) {
      end = embedded;
      groups += 2;
      break;
    }
    const size_t next = text.skip(at, hex, 4);
    if (next == at || alnum(text[next])) break;
    end = at = next;
    ++groups;
  }
  // Without a digit it is more likely code, such as "face::add"; with few groups, a time. Six
  // groups take in hardware addresses too.
  if (std::ranges::none_of(text.slice(begin, end), digit) || alnum(text[end])) return 0;
  if (shortened) return groups >= 2 || end - begin >= 6 || text[begin] == ':' ? end : 0;
  return groups >= 6 || (groups >= 3 && text[begin + 4] == ':') ? end : 0;
}

// With its port or prefix length.
size_t with_suffix(const PlainText& text, size_t end) {
  return one_of(text[end], ":/") && digit(text[end + 1]) ? text.skip(end + 1, digit, 5) : end;
}

}  // namespace

void find_ip_addresses(const PlainText& text, Spans& spans) {
  for (size_t at = 0; (at = text.view().find('.', at)) != std::string_view::npos; ++at) {
    const size_t begin = text.skip_back(at, digit, 4);
    if (text[begin - 1] == '.' && digit(text[begin - 2])) continue;
    const size_t end = ipv4_end(text, begin);
    if (end != 0 && label_before(text, begin) != Label::kVersion) {
      spans.push_back({begin, with_suffix(text, end), PiiKind::kIpAddress});
    }
  }
  for (size_t at = 0; (at = text.view().find(':', at)) != std::string_view::npos; ++at) {
    const size_t begin = text.skip_back(at, hex, 4);
    if (alnum(text[begin - 1])) continue;
    if (const size_t end = ipv6_end(text, begin)) {
      spans.push_back({begin, with_suffix(text, end), PiiKind::kIpAddress});
      at = end - 1;
    }
  }
}

}  // namespace ec::pii
