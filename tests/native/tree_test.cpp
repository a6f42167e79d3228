#include <doctest/doctest.h>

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

TEST_CASE_FIXTURE(Grove, "what is read in the background goes before what is in use") {
  read(1, Tokens(30, 1));
  for (Token first = 2; first <= 100; ++first) {
    tree.begin_use(first, true);
    const MissingNodes gap{Tree::kRoot, Tokens(30, first)};
    tree.grow({&gap, 1}, gap.chain.size());
  }
  CHECK(has(Tokens(30, 1)));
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
