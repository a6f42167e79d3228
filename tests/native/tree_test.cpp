#include <doctest/doctest.h>

#include <array>
#include <set>

#include "api/session/pass_budget.h"
#include "fixture.h"

namespace ec {
namespace {

// It knows which slots hold somebody's keys and values.
struct Ledger final : Backend {
  bool run(const Pass& pass, std::span<float>) override {
    for (const auto& path : pass.paths) filled.insert(path.back());
    if (fails) throw std::runtime_error("the device is gone");
    return !pass.is_stopped();
  }
  void wipe_slot(Slot slot) override { filled.erase(slot); }
  void release_memory() override {}
  size_t free_rows() const override { return 3; }

  std::set<Slot> filled;
  bool fails = false;
};

struct Grove {
  void read(Owner owner, const Tokens& tokens, const std::atomic<bool>* stop = nullptr) {
    tree.begin_use(owner);
    const MissingNodes gap{Tree::kRoot, tokens};
    tree.grow({&gap, 1}, tokens.size(), stop);
  }
  bool has(const Tokens& tokens) {
    tree.begin_use(99);
    return tree.walk(Tree::kRoot, tokens).chain.empty();
  }

  Workspace workspace{tiny_options()};
  Ledger ledger;
  Tree tree{ledger, workspace.head.table()};
};

TEST_CASE_FIXTURE(Grove, "a node is wiped when its last owner goes") {
  read(1, {5, 6, 7});
  read(2, {5, 6, 8, 9});
  CHECK(ledger.filled.size() == 5);
  tree.release(1);
  CHECK(ledger.filled.size() == 4);
  tree.release(2);
  CHECK(ledger.filled.empty());
}

TEST_CASE_FIXTURE(Grove, "alternatives take only the rows that are free in a pass that is due") {
  const std::vector<MissingNodes> alternatives = {
      {Tree::kRoot, {5}}, {Tree::kRoot, {6}}, {Tree::kRoot, {7}}, {Tree::kRoot, {8}}};
  const auto grow = [&](const Tokens& tokens) {
    const MissingNodes gap{Tree::kRoot, tokens};
    return tree.grow({&gap, 1}, 10, nullptr, alternatives);
  };
  tree.begin_use(1);
  CHECK(grow({5}) == 3);
  CHECK((has({6}) && has({7})));
  CHECK(grow({5}) == 0);
  CHECK(grow({5, 1, 2, 3}) == 3);
  CHECK_FALSE(has({8}));
}

TEST_CASE("rows that want no state fill their slots as others do") {
  ModelOptions options = tiny_options();
  options.bundle = std::filesystem::path(EC_FIXTURES) / "format2.bundle";
  // The states of a chain's last two rows, and that of a row which a second pass adds.
  const auto states = [&](size_t stateless_rows) {
    Workspace workspace(options);
    const size_t width = workspace.head.table().width();
    std::vector<Slot> path = {0};
    const auto read = [&](size_t rows, size_t stateless) {
      Pass pass{.embeddings = Wiped<float>(rows * width), .paths = {}, .stateless_rows = stateless};
      for (size_t row = 0; row < rows; ++row) {
        path.push_back(static_cast<Slot>(path.size()));
        pass.paths.push_back(path);
        workspace.head.table().embed(5 + path.back(),
                                     std::span(pass.embeddings).subspan(row * width));
      }
      std::vector<float> hidden(rows * width);
      REQUIRE(workspace.executor->run(pass, hidden));
      hidden.erase(hidden.begin(),
                   hidden.end() - static_cast<ptrdiff_t>(std::min<size_t>(rows, 2) * width));
      return hidden;
    };
    return std::array{read(9, stateless_rows), read(1, 0)};
  };
  const auto expected = states(0);
  CHECK(states(7) == expected);
  CHECK(states(9)[1] == expected[1]);
}

TEST_CASE("a pass gets as many rows as its time allows") {
  const auto rows_at = [](double row_ms) {
    PassBudget budget;
    for (int pass = 0; pass < 10; ++pass) {
      const double taken = row_ms * static_cast<double>(budget.rows());
      budget.record(budget.rows(), std::chrono::duration<double, std::milli>(taken));
    }
    return budget.rows();
  };
  CHECK(rows_at(0.01) == PassBudget::kMostRows);
  CHECK(rows_at(1) == 48);
  CHECK(rows_at(2) == 24);
  CHECK(rows_at(100) == PassBudget::kLeastRows);
}

TEST_CASE_FIXTURE(Grove, "a pass that is stopped or fails leaves nothing") {
  const std::atomic<bool> stop = true;
  read(1, {5, 6}, &stop);
  ledger.fails = true;
  CHECK_THROWS(read(1, {7, 8}));
  CHECK(tree.size() == 0);
  CHECK(ledger.filled.empty());
}

TEST_CASE_FIXTURE(Grove, "a full tree wipes what was used longest ago") {
  for (Token first = 1; first <= 100; ++first) {
    read(1, Tokens(30, first));
    read(1, Tokens(30, 1));
  }
  CHECK(ledger.filled.size() == tree.size());
  CHECK(has(Tokens(30, 1)));
  CHECK(has(Tokens(30, 100)));
  CHECK_FALSE(has({2}));
}

TEST_CASE("a wiped slot holds zeros") {
  for (const bool standard : {false, true}) {
    ModelOptions options = tiny_options();
    options.executor.standard_operators = standard;
    Workspace used(options), unused(options);
    const auto read = [](Workspace& workspace, const std::vector<Slot>& path) {
      Pass pass{.embeddings = Wiped<float>(workspace.model->bundle.shape().hidden),
                .paths = {path}};
      workspace.head.table().embed(300, pass.embeddings);
      Wiped<float> hidden(pass.embeddings.size());
      workspace.executor->run(pass, hidden);
      return hidden;
    };
    const Wiped<float> after_zeros = read(unused, {0, 1, 2});
    read(used, {0, 1});
    CHECK(read(used, {0, 1, 2}) != after_zeros);
    used.executor->wipe_slot(1);
    CHECK(read(used, {0, 1, 2}) == after_zeros);
  }
}

}  // namespace
}  // namespace ec
