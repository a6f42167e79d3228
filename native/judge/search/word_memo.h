// What the bar and corrections would work out again at each key. A value is kept with all that it
// depends on, so no answer shows whether it was kept.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "base/text/tokenizer.h"

namespace ec {

struct KeptReadings;

class WordMemo {
 public:
  struct Start {
    Token token = 0;
    uint32_t tokens = 0;  // of the whole text
  };
  Start start_of(const Tokenizer& tokenizer, std::string_view text);

  // It allocates nothing.
  void wipe() { *this = {}; }

  Wiped<std::shared_ptr<const KeptReadings>> readings;  // the last used first

 private:
  struct KeptStart {
    uint64_t hash = 0;
    Start start;
  };
  Wiped<KeptStart> starts_;
};

}  // namespace ec
