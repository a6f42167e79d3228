#include "sources/profile/quotes.h"

#include <algorithm>

#include "base/text/normalise.h"
#include "base/text/words.h"
#include "language/mail/parts.h"

namespace ec {
namespace {

// A shorter line may be in both mails by chance.
constexpr size_t kTellingLine = 32;

}  // namespace

Text own_text(std::string_view text, std::string_view previous) {
  const Text body = split_mail(text, {}, Doubt::kCut).body, answered = fold_case(previous);
  Wiped<std::string_view> copied = lines_of(answered);
  std::ranges::transform(copied, copied.begin(), trimmed);
  std::ranges::sort(copied);

  Text own;
  for (const std::string_view spelled : lines_of(body)) {
    const Text line = fold_case(trimmed(spelled));
    if (line.size() >= kTellingLine && std::ranges::binary_search(copied, std::string_view(line))) {
      continue;
    }
    if (!line.empty() || !own.ends_with("\n\n")) own.append(spelled) += '\n';
  }
  return own;
}

}  // namespace ec
