#include <algorithm>
#include <iterator>
#include <utility>

#include "base/bytes.h"
#include "sources/profile/anonymous.h"
#include "sources/profile/edits.h"
#include "sources/profile/recogniser.h"

namespace ec {
namespace {

// Format 1 kept nothing of a bare address.
bool is_unaddressed(const Mail& stored) { return stored.is_old && stored.to.empty(); }

// What is known of a stored mail once it has come again.
Mail seen_again(Mail stored, const Mail& mail) {
  if (stored.origin == 0) return stored;
  if (is_unaddressed(stored)) stored.addressees.clear();  // they were a guess
  stored.addressees = in_common(stored.addressees, mail.addressees);
  stored.origin = mail.origin;
  stored.is_old = false;
  return stored;
}

// The rest of an old mail must stay old, to keep knowing what it has lost.
Mail with_addresses(Mail rest, const Mail& mail) {
  const auto has_address = [](const Addressee& one) { return one.address != 0; };
  if (rest.origin != 0 && rest.to == mail.to &&
      std::ranges::none_of(rest.addressees, has_address)) {
    rest.addressees = in_common(rest.addressees, mail.addressees);
  }
  return rest;
}

// Those of the stored mails that could be one of these. Indexing all would double a call's time.
Mails candidates_for(const Mails& mails, const Mails& stored) {
  std::vector<uint64_t> keys;
  for (const auto& mail : mails) keys.insert(keys.end(), {mail->id, mail->origin});
  std::ranges::sort(keys);
  Mails candidates;
  std::ranges::copy_if(stored, std::back_inserter(candidates), [&](const auto& mail) {
    return mail->is_old || std::ranges::binary_search(keys, mail->id) ||
           std::ranges::binary_search(keys, mail->origin);
  });
  return candidates;
}

Date last_date_of_entries(const Contents& contents) {
  Date last = 0;
  for (const OwnEntry& entry : contents.entries) last = std::max(last, entry.date);
  for (const Removal& removal : contents.removals) last = std::max(last, removal.date);
  return last;
}

OwnEntries::iterator find_entry(OwnEntries& entries, std::string_view text) {
  return std::ranges::find(entries, key_of_entry(text),
                           [](const OwnEntry& entry) { return key_of_entry(entry.text); });
}

}  // namespace

Arrivals arrivals_among(const Mails& mails, const Contents& contents) {
  Contents all{.mails = candidates_for(mails, contents.mails),
               .removals = contents.removals,
               .traces = contents.traces,
               .old_checks = contents.old_checks};
  Recogniser known(all);
  const Circle forgotten = anonymous_in(contents);

  Arrivals arrivals;
  Date last = contents.mails.empty() ? 0 : contents.mails.back()->date;
  const auto amend = [&](size_t place, Mail mail) {
    if (mail == *all.mails[place]) return;
    all.mails[place] = arrivals.records.emplace_back(make_wiped<Mail>(std::move(mail)));
    known.note(place);
  };
  for (const auto& given : mails) {
    Mail mail = *given;
    if (const auto place = known.find(mail)) {
      const std::shared_ptr<const Mail> stored = all.mails[*place];
      amend(*place, seen_again(*stored, mail));
      // Format 1 may have learned it twice, and the copy must not count as going to somebody new.
      for (size_t at = 0; is_unaddressed(*stored) && at < all.mails.size(); ++at) {
        const Mail& copy = *all.mails[at];
        if (copy.is_old && copy.origin == stored->origin) amend(at, with_addresses(copy, mail));
      }
    } else if (const auto rest = known.find_rest(mail)) {
      amend(*rest, with_addresses(*all.mails[*rest], mail));
    } else if (!known.has_forgotten(mail)) {
      mail.addressees = forgotten.with_marks(mail.addressees);
      mail.date = last = date_after(last);
      all.mails.push_back(arrivals.records.emplace_back(make_wiped<Mail>(std::move(mail))));
      known.note(all.mails.size() - 1);
      ++arrivals.count;
    }
  }
  return arrivals;
}

bool add_entry(Contents& contents, OwnEntry entry) {
  entry.date = date_after(last_date_of_entries(contents));
  const auto same = find_entry(contents.entries, entry.text);
  const bool is_new = same == contents.entries.end();
  if (!is_new && same->text == entry.text && same->shortcut == entry.shortcut) return false;
  entry.id = is_new ? random_id() : same->id;
  contents.entries.push_back(std::move(entry));
  settle_entries(contents.entries);
  return true;
}

bool remove_entry(Contents& contents, std::string_view text) {
  const auto found = find_entry(contents.entries, text);
  if (found == contents.entries.end()) return false;
  const Date date = date_after(last_date_of_entries(contents));
  // The key also stops a copy that was typed in on another machine.
  contents.removals.insert(contents.removals.end(),
                           {{found->id, date}, {key_of_entry(text), date}});
  contents.entries.erase(found);
  return true;
}

}  // namespace ec
