#include "sources/profile/migration.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/bytes.h"
#include "base/text/normalise.h"
#include "base/text/words.h"
#include "language/pii/withheld.h"
#include "sources/profile/anonymous.h"
#include "sources/profile/journal.h"
#include "sources/profile/scrub.h"

namespace ec {
namespace {

// A pick had the form of a mail to this.
constexpr std::string_view kOldPickMark = " ";

// Two records may have had one text.
class UniqueIds {
 public:
  uint64_t for_hash(uint64_t hash) {
    const uint64_t earlier = seen_[hash]++;
    return hash_bytes(Text(bytes_of(hash)).append(bytes_of(earlier)));
  }

 private:
  std::unordered_map<uint64_t, uint64_t> seen_;
};

Mail old_mail_from(std::string_view record) {
  const size_t first = record.find('\n'), second = record.find('\n', first + 1);
  if (second == record.npos || !can_be_indexed(record)) throw JournalFault("has a damaged record");
  return {Text(record.substr(0, first)), Text(record.substr(first + 1, second - first - 1)),
          Text(record.substr(second + 1))};
}

Addressees addressees_by_name(std::string_view to) {
  Addressees all;
  for (const std::string_view name : stored_names(to)) {
    if (name.find(kBlank) != name.npos) {
      all.push_back(kUnknownAddressee);
    } else {
      std::ranges::copy(addressees_of(name), std::back_inserter(all));
    }
  }
  put_in_order(all);
  return all;
}

// Format 1 kept a pick before its sentence had ended, and without its draft's recipients. The mails
// that have its words tell both what was harmless and whom it was for.
void place_old_picks(Picks& picks, const Mails& mails) {
  if (picks.empty()) return;
  const auto key_of_word = [](std::string_view word) { return hash_bytes(fold_case(word)); };
  std::unordered_map<uint64_t, std::vector<const Mail*>> holders;
  for (const Pick& pick : picks) {
    const Text text = text_of(pick);
    for (const Word& word : find_words(text)) holders[key_of_word(word.in(text))];
  }
  for (const auto& mail : mails) {
    const Text body = fold_case(mail->body);
    for (const Word& word : find_words(body)) {
      const auto found = holders.find(hash_bytes(word.in(body)));
      if (found != holders.end() && (found->second.empty() || found->second.back() != mail.get())) {
        found->second.push_back(mail.get());
      }
    }
  }
  const auto is_in_mail = [&](std::string_view word) {
    return !holders[key_of_word(word)].empty();
  };
  std::unordered_map<uint64_t, size_t> turns;
  for (Pick& pick : picks) {
    pick.lead = without_rare_words(pick.lead, is_in_mail);
    const Wiped<Word> words = find_words(pick.word);
    if (words.empty()) continue;
    const uint64_t key = key_of_word(words.front().in(pick.word));
    if (const auto& those = holders[key]; !those.empty()) {
      pick.addressees = those[those.size() - 1 - turns[key]++ % those.size()]->addressees;
    }
  }
}

}  // namespace

OldChecks old_checks_from(const Wiped<Text>& records) {
  if (records.size() != 2) throw JournalFault("has a damaged record");
  OldChecks checks;
  std::string_view words = records[0], bodies = records[1];
  while (const auto check = take<uint8_t>(words)) checks.words.insert(*check);
  while (const auto check = take<uint16_t>(bodies)) checks.bodies.insert(*check);
  return checks;
}

Contents from_format_1(const Wiped<Text>& records, const std::optional<OldChecks>& checks) {
  Contents contents;
  UniqueIds ids;
  Date date = 0;  // they have none, so they count as the oldest
  for (const Text& record : records) {
    const Mail stored = old_mail_from(record);
    if (stored.to == kOldPickMark) {
      const size_t start = stored.body.rfind(' ') + 1;
      Pick pick{stored.body.substr(0, start > 0 ? start - 1 : 0), stored.body.substr(start)};
      if (may_keep(pick)) contents.picks.push_back(std::move(pick));
    } else if (std::optional<Mail> mail = scrubbed_again(stored)) {
      mail->addressees = addressees_by_name(mail->to);
      mail->origin = hash_of_text(*mail);
      mail->id = ids.for_hash(mail->origin);
      mail->date = ++date;
      mail->is_old = true;
      push_record(contents.mails, std::move(*mail));
    }
  }
  keep_last(contents.picks, kMostPicks);
  place_old_picks(contents.picks, contents.mails);
  for (Pick& pick : contents.picks) {
    pick.id = ids.for_hash(hash_bytes(text_of(pick)));
    pick.date = ++date;
  }
  if (checks) contents.old_checks.push_back(*checks);
  return contents;
}

void scrub_again(Contents& contents) {
  Mails kept;
  UniqueIds ids;
  for (const auto& stored : contents.mails) {
    std::optional<Mail> mail = scrubbed_again(*stored);
    if (!mail) continue;
    // Its id was made from the text that has gone.
    if (!has_same_text(*mail, *stored)) mail->id = ids.for_hash(hash_of_text(*mail));
    push_record(kept, std::move(*mail));
  }
  contents.mails = std::move(kept);
  std::erase_if(contents.picks, [](const Pick& pick) { return !may_keep(pick); });
  std::erase_if(contents.undone, [](const UndoneWord& word) { return !may_keep(word); });
}

}  // namespace ec
