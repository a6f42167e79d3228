// Which figures of the mail being answered a reply may repeat.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace ec::pii {

struct Figure {
  enum Kind : uint8_t {
    kDoubtful,   // it may be a phone number, an account or a code, though no scanner is sure
    kTechnical,  // spelled like a password, as "base64Encode" is
    kQuantity,   // an amount, a time of day or a version
    kLabelled,   // by "order", "invoice", "version" or the like
  };
  size_t begin;
  size_t end;
  Kind kind;
};

// In order and apart. Figures of none of these kinds, such as dates and counts, are left out.
std::vector<Figure> find_figures(std::string_view text);

}  // namespace ec::pii
