#include "judge/query/context.h"

#include <algorithm>
#include <array>

#include "base/text/normalise.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/query/limits.h"
#include "language/people/recipients.h"

namespace ec {
namespace {

constexpr std::array kContextFields = {ContextField::kSubject, ContextField::kPrevious,
                                       ContextField::kTo, ContextField::kSender};

// A header on several lines could pass for more of the template.
Text one_line(std::string_view text) {
  Text line(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

Text read_field(ContextField field, const ContextFields& fields, Secrets& secrets) {
  const auto read = [](std::string_view raw) { return normalise_head(raw, kFieldBytes); };
  if (field == ContextField::kPrevious) {
    return secrets.add_hidden(read(fields.previous), asks_for_secret(read(fields.subject)));
  }
  if (field == ContextField::kSubject) return one_line(secrets.add_hidden(read(fields.subject)));
  const bool is_one = field == ContextField::kSender;
  const Text people = one_line(read(is_one ? fields.sender : fields.to));
  secrets.add_people(people);
  return secrets.add_people(is_one ? name_of(people) : names_of(people));
}

// At most `budget` tokens from the start, cut between words where there are any.
std::string_view within_budget(const Tokenizer& tokenizer, std::string_view text, size_t budget) {
  const Tokens tokens = tokenizer.encode(text);
  if (tokens.size() <= budget) return text;
  size_t size = 0;
  for (size_t i = 0; i < budget; ++i) size += tokenizer.pieces()[tokens[i]].size();
  const size_t space = text.find_last_of(" \n", size);
  return trimmed(head_of(text, space != std::string_view::npos && space > size / 2 ? space : size));
}

}  // namespace

Context read_context(const Tokenizer& tokenizer, const ContextTemplate& layout,
                     const ContextFields& fields) {
  Context context;
  // All are read, since the names count even where an older template lacks a field.
  std::array<Text, kContextFields.size()> all;
  const auto own = [&](ContextField field) -> Text& { return all[static_cast<size_t>(field)]; };
  for (const ContextField field : kContextFields) {
    own(field) = read_field(field, fields, context.secrets);
  }
  context.people =
      read_people(own(ContextField::kTo), own(ContextField::kSender), own(ContextField::kPrevious));
  Text text;
  for (const ContextTemplate::Part& part : layout.parts) {
    const Text& field = own(part.field);
    const std::string_view kept = within_budget(tokenizer, trimmed(field), part.tokens);
    if (!kept.empty() || part.always) text.append(part.before).append(kept).append(part.after);
    context.spelled.append(field).append("\n");
    context.is_reply |= part.field == ContextField::kPrevious && !kept.empty();
  }
  context.folded = fold_case(context.spelled);
  // The last line breaks are cut as they are before a letter, which is how a body starts.
  const size_t size = text.append(layout.end).size();
  context.tokens = tokenizer.encode_start(text.append("a"), size);
  context.tokens.resize(std::min(context.tokens.size(), most_tokens(layout)));
  return context;
}

size_t most_tokens(const ContextTemplate& layout) {
  size_t total = layout.end.size();
  for (const auto& part : layout.parts)
    total += part.before.size() + part.tokens + part.after.size();
  return total;
}

}  // namespace ec
