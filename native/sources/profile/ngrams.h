#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/wiped.h"
#include "sources/profile/mail.h"

namespace ec {

// Counts of every run of units in some mail, as suffix arrays: the places where a run stands are
// adjacent, so one array serves all orders. Copies share their arrays, which never change.
//
// In a pattern, each whole unit is followed by kUnitEnd, and a mail stands between the units
// kMailStart and kMailEnd.
//
// A run that the audience keeps from a draft stands nowhere, so it cannot sway that draft's
// answers.
class Ngrams {
  struct Segment;

 public:
  static constexpr char kUnitEnd = '\x01';
  static constexpr std::string_view kMailStart = "\x02";
  static constexpr std::string_view kMailEnd = "\x03";
  static constexpr size_t kLongestPattern = 160;
  static Text pattern_of(std::span<const std::string_view> units);

  // The places where a pattern stands. It refers to the Ngrams.
  class Places {
   public:
    size_t count() const;
    // Those where these bytes follow.
    Places then(std::string_view bytes) const;
    // The same places, from which any text may follow.
    Places unfiltered() const;
    // The rest of the open unit at evenly spaced places. Whatever follows at one in `parts` of
    // them is among these; which others are depends on the order of learning.
    Wiped<std::string_view> sample(size_t parts) const;
    // As plain text, up to so many units that each follow at over half of the places.
    Text continuation(size_t units) const;
    // Up to `most`.
    friend size_t count_mails(std::span<const Places> all, size_t most);
    // Adds the number of the mail at each place. The oldest mail has 0.
    void add_mail_numbers(std::vector<uint32_t>& numbers) const;

   private:
    friend class Ngrams;
    struct Part {
      const Segment* segment;
      std::span<const uint32_t> starts;
    };
    std::vector<Part> parts_;
    size_t matched_ = 0;
    const Ngrams* filter_ = nullptr;  // whose audience applies
  };

  // With more mail, at a cost that on average depends on that mail alone.
  Ngrams plus(std::span<const Mails::value_type> mails) const;
  // For a draft to these people. Until then they are for a draft with no addressee.
  Ngrams for_draft(Addressees addressees) const;

  Places everywhere() const;
  // For those who ask allows() themselves, of several forms of a text together.
  Places unfiltered() const;
  bool allows(std::span<const Places> all) const;

  size_t mail_count() const;
  // So few mails can teach their own words, but say nothing of how the writer writes otherwise.
  bool is_scant() const { return mail_count() < kTellingMails; }
  const Mail& mail(size_t number) const;

 private:
  static constexpr size_t kTellingMails = 20;

  struct Member {
    std::shared_ptr<const Mail> mail;
    uint32_t sign_off;  // where it starts in the text
    uint32_t end;
  };
  struct Segment {
    size_t first_mail = 0;
    Text text;
    std::vector<Member> members;
    Wiped<uint32_t> starts;  // of units, sorted by the kLongestPattern bytes from there
    // For each of those, how many in a row from it have the same audience, and so tell nothing new.
    Wiped<uint16_t> alike;

    const Member& member_at(uint32_t start) const;
    void sort();
  };

  std::vector<std::shared_ptr<const Segment>> segments_;  // each much smaller than the one before
  Addressees addressees_;
};

}  // namespace ec
