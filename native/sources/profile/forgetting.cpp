#include <algorithm>
#include <utility>

#include "sources/profile/anonymous.h"
#include "sources/profile/edits.h"
#include "sources/profile/recogniser.h"
#include "sources/profile/scrub.h"

namespace ec {
namespace {

void add_named_in(const Mail& mail, const Eraser& eraser, Circle& people) {
  for (const std::string_view name : stored_names(mail.to)) {
    if (!eraser.is_in(name)) continue;
    const Addressees named = addressees_of(name);
    const auto is_named = [&](const Addressee& one) {
      return std::ranges::find(named, one.name, &Addressee::name) != named.end();
    };
    // A name that was cut or scrubbed could be that of any of them.
    const bool is_known = std::ranges::any_of(mail.addressees, is_named);
    for (const Addressee& one : mail.addressees) {
      if (!is_anonymous(one) && (is_known ? is_named(one) : one.name != 0)) people.add(one);
    }
  }
}

// Those whom the text names. It must be all of a person's names and addresses or none, or that
// person would become two.
Circle people_to_forget(const Contents& contents, const Eraser& eraser) {
  Circle people;
  for (const Addressee& one : eraser.addressees()) people.add(one);
  for (const auto& mail : contents.mails) add_named_in(*mail, eraser, people);
  for (bool has_grown = !people.is_empty(); std::exchange(has_grown, false);) {
    const auto grow = [&](const Addressees& all) {
      for (const Addressee& one : all) {
        if (people.has(one) && people.add(one)) has_grown = true;
      }
    };
    for (const auto& mail : contents.mails) grow(mail->addressees);
    for (const Pick& pick : contents.picks) grow(pick.addressees);
  }
  return people;
}

size_t forget_in_mails(Contents& contents, const Eraser& eraser, const Circle& people) {
  Mails kept;
  size_t count = 0;
  for (const auto& mail : contents.mails) {
    OldChecks checks;
    std::optional<Mail> rest = eraser.apply(*mail, checks);
    if (rest) rest->addressees = people.made_anonymous(rest->addressees);
    if (rest == *mail) {
      kept.push_back(mail);
      continue;
    }
    ++count;
    if (mail->origin != 0) contents.traces.push_back(trace_of(*mail));
    // No trace knows a mail that had lost words in format 1 already.
    const bool needs_checks = mail->is_old && has_blank(*mail) && !contents.old_checks.empty();
    if (needs_checks) contents.old_checks.front().add(checks);
    if (rest) {
      rest->origin = 0;
      rest->is_old = needs_checks;
      push_record(kept, std::move(*rest));
    } else {
      contents.removals.push_back({mail->id, date_after(0)});
    }
  }
  contents.mails = std::move(kept);
  return count;
}

}  // namespace

Counts forget_in(Contents& contents, const Eraser& eraser) {
  std::erase_if(contents.removals,
                [&](const Removal& one) { return one.id == eraser.entry_key(); });
  const Circle people = people_to_forget(contents, eraser);
  Counts counts{.mails = forget_in_mails(contents, eraser, people)};
  const auto remove_if = [&](auto& list, const auto& holds_it) {
    return std::erase_if(list, [&](const auto& one) {
      if (!holds_it(one)) return false;
      contents.removals.push_back({one.id, date_after(0)});
      return true;
    });
  };
  counts.picks = remove_if(contents.picks, [&](const Pick& pick) {
    return eraser.is_in(text_of(pick)) || eraser.overlaps(pick.lead, pick.word);
  });
  counts.corrections = remove_if(contents.undone, [&](const UndoneWord& undone) {
    return eraser.is_in(undone.word) || eraser.overlaps({}, undone.word);
  });
  counts.entries = remove_if(contents.entries, [&](const OwnEntry& entry) {
    return eraser.is_in_entry(entry.text) || eraser.is_in_entry(entry.shortcut);
  });
  for (Pick& pick : contents.picks) pick.addressees = people.made_anonymous(pick.addressees);
  return counts;
}

}  // namespace ec
