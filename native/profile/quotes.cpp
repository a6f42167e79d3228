#include "profile/quotes.h"

#include <algorithm>
#include <initializer_list>
#include <span>

#include "text/normalise.h"
#include "text/words.h"

namespace ec {
namespace {

using Lines = std::span<const std::string_view>;  // trimmed, with their case folded
using Words = std::initializer_list<std::string_view>;

// A shorter line may be in both mails by chance.
constexpr size_t kTellingLine = 32;
constexpr size_t kLongestAttribution = 300;

bool has_any(std::string_view line, Words words) {
  return std::ranges::any_of(words, [&](auto word) { return line.find(word) != line.npos; });
}

bool starts_with_any(std::string_view line, Words words) {
  return std::ranges::any_of(words, [&](auto word) { return line.starts_with(word); });
}

bool is_marked(std::string_view line) { return line.starts_with('>') || line.starts_with("| "); }

bool is_header(std::string_view line) {
  const size_t colon = std::min(line.find(':'), line.find("："));
  if (colon == line.npos) return false;
  std::string_view label = trimmed(line.substr(0, colon));
  if (label.starts_with('*')) label.remove_prefix(1);
  const Words labels = {"from",      "sent",    "date",      "to",       "cc",      "subject",
                        "von",       "an",      "datum",     "gesendet", "betreff", "de",
                        "à",         "envoyé",  "objet",     "para",     "enviado", "fecha",
                        "asunto",    "assunto", "da",        "inviato",  "oggetto", "van",
                        "verzonden", "aan",     "onderwerp", "от",       "кому",    "тема",
                        "发件人",    "收件人",  "发送时间",  "主题"};
  return std::ranges::find(labels, label) != labels.end();
}

// Whether an older mail or a signature starts here, and runs to the end.
bool ends_own_text(Lines lines) {
  const std::string_view line = lines.front();
  if (line == "--" || line.starts_with("begin forwarded message")) return true;
  if (starts_with_any(line, {"--", "__", "==", "—"}) &&
      has_any(line, {"original", "forwarded", "ursprüngliche", "weitergeleitete", "origine",
                     "transféré", "reenviado", "oorspronkelijk", "原始邮件", "сообщение"})) {
    return true;
  }
  const Lines block = lines.first(std::min<size_t>(lines.size(), 5));
  return is_header(line) && std::ranges::count_if(block, is_header) >= 2;
}

bool is_attribution(std::string_view line) {
  const bool introduces = line.ends_with(':') || line.ends_with("：");
  return introduces && line.size() <= kLongestAttribution &&
         has_any(line, {"wrote", "writes", "schrieb", "a écrit", "escribió", "ha scritto",
                        "schreef", "escreveu", "skrev", "napisał", "написал", "пишет", "写道"}) &&
         !has_any(Text(" ").append(line), {" i wrote", " we wrote"});
}

// How many lines "On Monday, Ada wrote:" takes here, which a client may have wrapped.
size_t attribution_size(Lines lines) {
  if (is_attribution(lines.front())) return 1;
  const bool is_dated =
      starts_with_any(lines.front(), {"on ", "am ", "le ", "el ", "il ", "op "}) &&
      lines.front().find_first_of("0123456789") != std::string_view::npos;
  return is_dated && lines.size() > 1 && is_attribution(lines[1]) ? 2 : 0;
}

bool is_client_line(std::string_view line) {
  return starts_with_any(line, {"sent from my ", "sent from outlook", "sent from mail for",
                                "get outlook for ", "von meinem ", "envoyé de mon "});
}

}  // namespace

Text own_text(std::string_view text, std::string_view previous) {
  const Wiped<std::string_view> spelled = lines_of(text);
  const Text folded = fold_case(text), answered = fold_case(previous);
  Wiped<std::string_view> lines = lines_of(folded), copied = lines_of(answered);
  for (auto* list : {&lines, &copied}) std::ranges::transform(*list, list->begin(), trimmed);
  std::ranges::sort(copied);

  Text own;
  for (size_t at = 0; at < lines.size(); ++at) {
    const Lines rest = Lines(lines).subspan(at);
    const std::string_view line = rest.front();
    if (is_marked(line) || is_client_line(line)) continue;
    if (ends_own_text(rest)) break;
    if (const size_t size = attribution_size(rest)) {
      const Lines below = rest.subspan(size);
      const auto next = std::ranges::find_if_not(below, &std::string_view::empty);
      // With no marks, nothing says where the quote ends.
      if (next == below.end() || !is_marked(*next)) break;
      at += size - 1;
    } else if (line.size() < kTellingLine || !std::ranges::binary_search(copied, line)) {
      if (!line.empty() || !own.ends_with("\n\n")) own.append(spelled[at]) += '\n';
    }
  }
  return own;
}

}  // namespace ec
