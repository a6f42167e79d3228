// From a source's name back to the source, for a suggestion that a host hands back.
#pragma once

#include <algorithm>
#include <string_view>

#include "base/error.h"
#include "sources/source.h"

namespace ec {

inline Source source_named(std::string_view name) {
  const auto place = std::ranges::find(kSourceNames, name) - kSourceNames.begin();
  if (place == std::ssize(kSourceNames)) {
    refuse("The suggestion", "has an unknown source. Pass one that a draft gave.");
  }
  return static_cast<Source>(place);
}

}  // namespace ec
