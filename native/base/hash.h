#pragma once

#include <cstdint>
#include <string_view>

namespace ec {

// XXH64 with seed 0. It runs at memory speed, so a whole bundle can be checked at every start.
uint64_t hash_bytes(std::string_view bytes);

}  // namespace ec
