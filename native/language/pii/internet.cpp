// Mail addresses, URLs and bare domains.
#include <algorithm>

#include "base/text/utf8.h"
#include "language/pii/lexicon.h"
#include "language/pii/scanners.h"

namespace ec::pii {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kMaxHost = 255;
constexpr size_t kWideMailbox = 18;  // bytes
constexpr size_t kLongestAcronym = 4;

bool in_label(char c) { return alnum(c) || c == '-' || c == '_'; }
bool in_host(char c) { return in_label(c) || c == '.'; }
bool in_mailbox(char c) { return in_host(c) || one_of(c, "+%'&"); }
bool in_url(char c) { return visible(c) && !one_of(c, "<>\"`"); }

enum Domain : uint8_t { kSure, kPlain, kWordLike, kFileLike };

Lexicon::Match top_level_at(const PlainText& text, size_t at) {
  static const Lexicon domains("domains", {"sure", "plain", "also a word", "also a file type"});
  const auto match = domains.word_at(text, at);
  return digit(text[match.end]) && match ? Lexicon::Match{} : match;
}

// Whether a host of `labels` labels ends at the top-level domain after `dot`. The doubt comes from
// a missing space after a full stop, and from file names.
bool ends_host(const PlainText& text, size_t begin, size_t dot, size_t labels, Lexicon::Match top) {
  if (top.section == kSure) return true;
  const std::string_view name = text.slice(begin, dot);
  if (std::ranges::none_of(name, letter)) return false;
  if (upper(text[dot + 1]) && (lower(text[dot + 2]) || std::ranges::any_of(name, lower))) {
    return false;
  }
  if (text[top.end] == '/' && alnum(text[top.end + 1])) return true;
  if (text[dot - 2] == '.' || name.size() < 2) return false;  // "e.g.it", "p.m.so"
  if (top.section == kPlain) return true;
  if (top.section == kFileLike || text[top.end] == '\'') return false;
  if (labels > 2) return true;
  if (is_common_word(text, begin)) return false;
  if (text[top.end] != ' ' || !letter(text[top.end + 1])) return true;
  static const Lexicon leads("domains", {"before a domain"});
  return text[begin - 1] == ' ' && leads.word_at(text, text.skip_back(begin - 1, letter, 16));
}

// Punctuation at the end belongs to the sentence, and so does a bracket opened before the URL.
size_t url_end(const PlainText& text, size_t at) {
  size_t end = at;
  for (size_t depth = 0; in_url(text[end]); ++end) {
    if (one_of(text[end], "([{")) ++depth;
    if (one_of(text[end], ")]}") && depth-- == 0) break;
  }
  while (end > at && one_of(text[end - 1], ".,;:!?'*")) --end;
  return end;
}

// "Amazon.com" is a company's name, and "ASP.NET" a product's. In "dana at Example.com" it is a
// host.
bool is_proper_name(const PlainText& text, size_t begin, size_t end) {
  const size_t dot = text.skip(begin, letter, kMaxHost);
  if (!upper(text[begin]) || text[begin - 1] == '@') return false;
  const std::string_view top = text.slice(dot, end);
  if (top == ".NET") return dot - begin <= kLongestAcronym || lower(text[dot - 1]);
  if (top != ".com" || upper(text[dot - 1])) return false;
  if (!text.has(begin - 4, " at ")) return true;
  static const Lexicon verbs("domains", {"before at a company"});
  const size_t word = text.skip_back(begin - 4, visible, kMaxHost);
  return is_common_word(text, word) || verbs.word_at(text, word).end == begin - 4;
}

// A host in Chinese or Japanese letters. No space ends it, so its last label has to.
size_t wide_host_end(const PlainText& text, size_t at) {
  static const Lexicon domains("domains", {"Chinese and Japanese"});
  const auto in_any_label = [](char c) { return in_label(c) || wide(c); };
  size_t end = 0;
  for (size_t dot = text.skip(at, in_any_label, kMaxHost);
       dot > at && dot - at < kMaxHost && text[dot] == '.' && in_any_label(text[dot + 1]);
       dot = text.skip(dot + 1, in_any_label, kMaxHost)) {
    if (const auto top = domains.prefix_at(text, dot + 1)) {
      end = top.end;
    } else {
      end = wide(text[dot + 1]) ? text.skip(dot + 1, wide) : text.skip(dot + 1, in_label);
    }
  }
  return end;
}

// No space starts a mailbox in those letters either, so a few of the words before it may go too.
size_t wide_mailbox_start(const PlainText& text, size_t end) {
  size_t begin = text.skip_back(end, wide, kWideMailbox);
  while (begin < end && is_continuation(text[begin])) ++begin;
  return begin;
}

// "dana [at] example.com", "dana @ example.com" and "dana at example dot com".
void find_spelled_out(const PlainText& text, Spans& spans) {
  const auto add = [&](size_t sign, size_t end) {
    const size_t mailbox_end = text.skip_back(sign, blank, 1);
    const size_t begin = text.skip_back(mailbox_end, in_mailbox, kMaxHost);
    if (end != 0 && begin < mailbox_end) spans.push_back({begin, end, PiiKind::kEmail});
  };
  for (const std::string_view sign : {"[at]", "(at)", "@ "}) {
    for (size_t at = 0; (at = text.view().find(sign, at)) != kNowhere; ++at) {
      add(at, domain_end(text, text.past(at + sign.size(), ' ')));
    }
  }
  for (const std::string_view dot : {"dot ", "[dot]", "(dot)"}) {
    for (size_t at = 0; (at = text.view().find(dot, at)) != kNowhere; ++at) {
      if (dot == "dot " && text[at - 1] != ' ') continue;
      const auto top = top_level_at(text, text.past(at + dot.size(), ' '));
      if (!top || top.section > kPlain) continue;
      const size_t host = text.skip_back(text.skip_back(at, blank, 1), in_host, kMaxHost);
      const size_t sign_end = text.skip_back(host, blank, 1);
      if (is_common_word(text, host)) continue;  // "look at the dot com boom"
      if (text.has(sign_end - 3, " at")) add(sign_end - 2, top.end);
      if (text.has(sign_end - 4, "[at]") || text.has(sign_end - 4, "(at)")) {
        add(sign_end - 4, top.end);
      }
    }
  }
}

}  // namespace

size_t domain_end(const PlainText& text, size_t at) {
  size_t end = 0, labels = 1;
  for (size_t dot = text.skip(at, in_label, kMaxHost);
       dot > at && dot - at < kMaxHost && text[dot] == '.' && alnum(text[dot + 1]);
       dot = text.skip(dot + 1, in_label, kMaxHost)) {
    const auto top = top_level_at(text, dot + 1);
    ++labels;
    if (top && ends_host(text, at, dot, labels, top)) end = top.end;
  }
  return end;
}

void find_mail_addresses(const PlainText& text, Spans& spans) {
  for (size_t at = 0; (at = text.view().find('@', at)) != kNowhere; ++at) {
    size_t begin = text.skip_back(at, in_mailbox);
    while (begin < at && !alnum(text[begin]) && text[begin] != '_') ++begin;
    size_t end = at + 1;
    while (in_label(text[end]) || (text[end] == '.' && text[end + 1] != '.')) ++end;
    const bool has_wide_host =
        wide(text[end]) && (text[end - 1] == '.' || domain_end(text, at + 1) == 0);
    while (!alnum(text[end - 1]) && end > at + 1) --end;
    const std::string_view host = text.slice(at + 1, end);
    const bool dotted = host.find('.') != kNowhere;
    const size_t wide_end = has_wide_host ? wide_host_end(text, at + 1) : 0;
    // "谢谢@张三" only mentions someone.
    if (begin == at && (dotted || wide_end != 0)) begin = wide_mailbox_start(text, at);
    if (begin == at) continue;
    if (wide_end != 0) {
      spans.push_back({begin, wide_end, PiiKind::kEmail});
      continue;
    }
    // "20@3.50", "lunch@12" and "sold@$4" are no addresses.
    if (text[at + 1] == '$' || (digit(text[at + 1]) && !dotted && text[end] != '\0')) continue;
    if (std::ranges::none_of(text.slice(begin, end), letter)) continue;
    if (digit(text[at + 1]) && host.size() < 3) continue;
    // The next sentence may follow with no space.
    const size_t known = domain_end(text, at + 1);
    if (known != 0 && text[known] == '.' && upper(text[known + 1]) && lower(text[known + 2]) &&
        is_common_word(text, known + 1)) {
      end = known;
    }
    spans.push_back({begin, end, PiiKind::kEmail});
  }
  find_spelled_out(text, spans);
}

void find_urls(const PlainText& text, Spans& spans) {
  for (size_t at = 0; (at = text.view().find(":/", at)) != kNowhere; ++at) {
    const size_t begin = text.skip_back(at, letter, 16);
    if (begin == at || (text[at + 2] != '/' && !text.has(begin, "http"))) continue;
    const size_t end = url_end(text, at + 2);
    spans.push_back({begin, end, PiiKind::kUrl});
    at = end - 1;
  }
  for (size_t at = 0; (at = text.view().find('.', at)) != kNowhere; ++at) {
    const bool www = text.has(at - 3, "www") && !alnum(text[at - 4]);
    if (!www && !alnum(text[at + 1])) continue;
    size_t begin = www ? at - 3 : text.skip_back(at, in_label);
    while (begin < at && !alnum(text[begin])) ++begin;
    size_t end = www ? url_end(text, at + 1) : domain_end(text, begin);
    if (end == 0) continue;
    if (!www && one_of(text[end], "/:?#") && in_url(text[end + 1])) end = url_end(text, end);
    end = text.past(end, '/');
    if (!is_proper_name(text, begin, end)) spans.push_back({begin, end, PiiKind::kUrl});
    at = end - 1;
  }
}

}  // namespace ec::pii
