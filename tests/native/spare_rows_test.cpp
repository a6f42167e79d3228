#include "judge/search/spare_rows.h"

#include <doctest/doctest.h>

#include "fixture.h"

namespace ec {
namespace {

struct DuePass {
  // The chains that join the wanted one.
  std::vector<Tokens> spare(double row_cost, const Tokens& wanted,
                            const std::vector<MissingNodes>& alternatives = {}) {
    std::vector<MissingNodes> missing = {{Tree::kRoot, wanted}};
    fill_spare_rows(workspace, row_cost, missing, alternatives);
    std::vector<Tokens> chains;
    for (size_t at = 1; at < missing.size(); ++at) chains.push_back(missing[at].chain);
    return chains;
  }

  Workspace workspace{tiny_options()};
};

TEST_CASE_FIXTURE(DuePass, "a spare row goes to a token whose chance pays for it") {
  const std::vector<MissingNodes> likely = {{Tree::kRoot, {6}, 0, 0.1},
                                            {Tree::kRoot, {7}, 0, 0.4},
                                            {Tree::kRoot, {5}, 0, 0.3},
                                            {Tree::kRoot, {8}, 0, 0.01}};
  CHECK(spare(0.05, {5}, likely) == std::vector<Tokens>{{7}, {6}});
  CHECK(spare(0.2, {5}, likely) == std::vector<Tokens>{{7}});
  CHECK(spare(1, {5}, likely).empty());
  CHECK(spare(0.05, Tokens(40, 5), likely).empty());
}

TEST_CASE_FIXTURE(DuePass, "a repeated run of tokens is guessed to go on as before") {
  CHECK(spare(0.3, {5, 6, 7, 5}) == std::vector<Tokens>{{5, 6, 7, 5, 6}});
}

}  // namespace
}  // namespace ec
