#include "engine/cache/followers.h"

#include <algorithm>
#include <utility>

namespace ec {
namespace {

constexpr Token kAnyToken = UINT32_MAX;

std::pair<Token, Token> key_of_row(const Followers::Row& row) { return {row.last, row.before}; }

}  // namespace

Followers::Followers(const Bundle& bundle) {
  if (!bundle.has_table("followers")) return;
  const auto numbers = bundle.table<uint32_t>("followers");
  rows_ = {reinterpret_cast<const Row*>(numbers.data()), numbers.size_bytes() / sizeof(Row)};
  const auto is_sound = [&](const Row& row) { return row.next < bundle.shape().tokens; };
  if (!std::ranges::all_of(rows_, is_sound) || !std::ranges::is_sorted(rows_, {}, key_of_row))
    bundle.reject("The table followers", "is damaged");
}

std::span<const Followers::Row> Followers::after(std::span<const Token> tokens) const {
  const auto rows_of = [&](Token before) -> std::span<const Row> {
    const std::pair key(tokens.back(), before);
    return {std::ranges::lower_bound(rows_, key, {}, key_of_row),
            std::ranges::upper_bound(rows_, key, {}, key_of_row)};
  };
  const auto rows = tokens.size() > 1 ? rows_of(tokens[tokens.size() - 2]) : rows_.first(0);
  return rows.empty() ? rows_of(kAnyToken) : rows;
}

}  // namespace ec
