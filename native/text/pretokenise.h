#pragma once

#include <cstddef>
#include <string_view>

namespace ec {

// The end of the pre-token that starts at `at`. No token crosses a pre-token's border.
// The rules are GPT-2's; with `split_digits`, each number character first becomes a piece alone.
size_t pretoken_end(std::string_view text, size_t at, bool split_digits);

}  // namespace ec
