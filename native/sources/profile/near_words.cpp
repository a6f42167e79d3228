#include "sources/profile/near_words.h"

#include "sources/profile/forms.h"

namespace ec {
namespace {

constexpr size_t kMostLookups = 4000;

struct OwnWalk {
  const Ngrams& ngrams;
  const Slips& slips;
  double most;
  Wiped<NearWord> found = {};
  size_t lookups = 0;

  // NOLINTNEXTLINE(misc-no-recursion): each letter beyond the strokes costs more
  void visit(const Form& form, const Slips::State& state) {
    const double cost = slips.cost(state);
    if (cost > 0 && cost <= most && !form.text.empty() && is_repeated(ngrams, form.text))
      found.push_back({form.text, cost});
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      const Slips::State next = slips.step(state, letter);
      if (next.least > most) continue;
      for (const char cased : {letter, static_cast<char>(letter - 'a' + 'A')}) {
        if (++lookups > kMostLookups) return;
        const Form longer = form.then({&cased, 1});
        if (longer.count() > 1) visit(longer, next);
      }
    }
  }
};

}  // namespace

Wiped<NearWord> find_near_words(const Ngrams& ngrams, const Slips& slips, double most) {
  OwnWalk walk{ngrams, slips, most};
  walk.visit(Form(ngrams, {}), slips.start());
  return std::move(walk.found);
}

}  // namespace ec
