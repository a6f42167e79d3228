#include "sources/profile/memory.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/text/normalise.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "sources/profile/audience.h"

namespace ec {
namespace {

// No text has it as its lead.
constexpr std::string_view kNoLead = "\n";

// For each pick, whether the audience allows all that have the same text.
std::vector<bool> allowed_by(const Picks& picks, const Addressees& addressees, bool with_lead) {
  Wiped<std::pair<Text, size_t>> sorted;
  for (const Pick& pick : picks)
    sorted.emplace_back(fold_case(pick.word) + '\n' + (with_lead ? pick.lead : ""), sorted.size());
  std::ranges::sort(sorted);
  std::vector<bool> allowed(picks.size());
  for (size_t first = 0, end = 0; first < sorted.size();) {
    Audience audience(addressees);
    for (; end < sorted.size() && sorted[end].first == sorted[first].first; ++end)
      audience.add(picks[sorted[end].second].addressees);
    for (; first < end; ++first) allowed[sorted[first].second] = audience.allows();
  }
  return allowed;
}

Picks picks_for(const Picks& picks, const Addressees& addressees) {
  const std::vector<bool> words = allowed_by(picks, addressees, false);
  const std::vector<bool> leads = allowed_by(picks, addressees, true);
  Picks own;
  for (size_t at = 0; at < picks.size(); ++at) {
    if (!words[at]) continue;
    own.push_back(picks[at]);
    if (!leads[at]) own.back().lead = kNoLead;
  }
  return own;
}

}  // namespace

uint64_t next_memory_serial() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

double repetition_of(const Ngrams& ngrams) {
  constexpr size_t kMails = 96, kBytes = 240, kRun = 3;
  constexpr double kUnseenRuns = 100;  // so that a few mails prove nothing
  double all = kUnseenRuns, repeated = 0;
  const size_t count = ngrams.mail_count();
  for (size_t number = count - std::min(count, kMails); number < count; ++number) {
    const std::string_view body = ngrams.mail(number).body;
    const auto units = units_of(head_of(body, std::min(sign_off_start(body), kBytes)));
    for (size_t at = 1; at + kRun <= units.size(); at += 2 * kRun, ++all) {
      const Text run = Ngrams::pattern_of(std::span(units).subspan(at, kRun));
      repeated += ngrams.everywhere().then(run).count() > 0 ? 1 : 0;
    }
  }
  return repeated / all;
}

Memory memory_for(const Memory& memory, const Addressees& addressees) {
  Memory own = memory;
  own.serial = next_memory_serial();
  own.ngrams = memory.ngrams.for_draft(addressees);
  if (memory.picks) own.picks = make_wiped<Picks>(picks_for(*memory.picks, addressees));
  return own;
}

}  // namespace ec
