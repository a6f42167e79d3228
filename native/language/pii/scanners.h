// The detector's scanners. Each adds spans in positions of the plain text, in any order, and they
// may overlap. A function that returns an end returns 0 where it finds nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "language/pii/pii.h"
#include "language/pii/text.h"

namespace ec::pii {

using Spans = std::vector<PiiSpan>;

// Values that only the words around them give away.
void find_cued(const PlainText& text, Spans& spans);
void find_mail_addresses(const PlainText& text, Spans& spans);
void find_urls(const PlainText& text, Spans& spans);
void find_ip_addresses(const PlainText& text, Spans& spans);
void find_keys(const PlainText& text, Spans& spans);
void find_ibans(const PlainText& text, Spans& spans);
void find_numbers(const PlainText& text, Spans& spans);
void find_streets(const PlainText& text, Spans& spans);
void find_chinese_streets(const PlainText& text, Spans& spans);

// The end of a host name with a known top-level domain.
size_t domain_end(const PlainText& text, size_t at);

// The end of a number or identifier that a cue announced. It may be unfinished at the text's end.
size_t cued_number_end(const PlainText& text, size_t at, size_t min_digits);

// What a cue and its linking words allow a secret to look like.
enum class SecretForm : uint8_t {
  kCode,    // it has a digit, or is all capitals
  kOdd,     // no word is spelled like it
  kWord,    // also any word that does not describe a password
  kPhrase,  // also several words
};
// The span of a secret at `at`, without its quotes; empty if there is none.
PiiSpan secret_at(const PlainText& text, size_t at, SecretForm form, PiiKind kind);

// How surely the words before say that an address follows.
enum class AddressCue : uint8_t { kNone, kLikely, kSure };
size_t street_end(const PlainText& text, size_t at, AddressCue cue);
size_t corner_end(const PlainText& text, size_t at);
size_t cued_chinese_street_end(const PlainText& text, size_t at);

// The end of "Apt. 4", "Suite 200" or "3rd floor".
size_t unit_end(const PlainText& text, size_t at);
size_t postcode_end(const PlainText& text, size_t at);

// The units, town, region and postcode after a street that ends at `at`.
struct Locality {
  size_t end;
  bool proves_address;  // nothing but an address goes on like this
};
Locality locality_after(const PlainText& text, size_t at);

// The end of a word that may be part of a place name: letters, with inner hyphens and apostrophes.
size_t name_end(const PlainText& text, size_t at);

}  // namespace ec::pii
