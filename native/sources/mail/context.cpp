#include "sources/mail/context.h"

#include <algorithm>
#include <array>

#include "base/text/normalise.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/mail/banners.h"
#include "language/mail/parts.h"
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

// A secret is known by the words around it, so this much is read beyond a cut, and then dropped.
constexpr size_t kMarginBytes = 512;
constexpr std::string_view kOmission = "\n...\n";

// At most `size` bytes, cut between words where there are any.
std::string_view first_words(std::string_view text, size_t size) {
  if (text.size() <= size) return text;
  const size_t space = text.find_last_of(" \n", size);
  return trimmed(head_of(text, space != text.npos && space > size / 2 ? space : size));
}

// The same of the end, from the start of a sentence where one is near.
std::string_view last_words(std::string_view text, size_t size) {
  if (text.size() <= size) return text;
  text = tail_of(text, size);
  const size_t sentence = std::min({text.find(". "), text.find("? "), text.find('\n')});
  const size_t space = sentence < size / 2 ? sentence : text.find(' ');
  return trimmed(text.substr(space < size / 2 ? space + 1 : 0));
}

// Of a long mail both ends are kept, since the question stands last.
Text read_previous(const ContextFields& fields, Secrets& secrets) {
  constexpr size_t kRead = kFieldBytes + kMarginBytes;
  const bool is_asked_for = asks_for_secret(normalise_head(fields.subject, kFieldBytes));
  const std::string_view own = without_banner(fields.previous);
  const Text start = normalise_head(own, 2 * kRead + sizeof(char32_t));
  if (start.size() <= 2 * kRead) return secrets.add_hidden(start, is_asked_for);
  const auto less_margin = [](const Text& text) {
    return text.size() - std::min(text.size(), kMarginBytes);
  };
  const Text head = secrets.add_hidden(head_of(start, kRead), is_asked_for);
  const Text tail = secrets.add_hidden(normalise_tail(own, kRead));
  return Text(first_words(head, less_margin(head)))
      .append(kOmission)
      .append(last_words(tail, less_margin(tail)));
}

Text read_field(ContextField field, const ContextFields& fields, Secrets& secrets) {
  const auto read = [](std::string_view raw) { return normalise_head(raw, kFieldBytes); };
  if (field == ContextField::kPrevious) return read_previous(fields, secrets);
  if (field == ContextField::kSubject) return one_line(secrets.add_hidden(read(fields.subject)));
  const bool is_one = field == ContextField::kSender;
  const Text people = one_line(read(is_one ? fields.sender : recipient_lists(fields.to).front()));
  secrets.add_people(people);
  return secrets.add_people(is_one ? name_of(people) : names_of(people));
}

size_t size_of(const Tokenizer& tokenizer, std::span<const Token> tokens) {
  size_t size = 0;
  for (const Token token : tokens) size += tokenizer.pieces()[token].size();
  return size;
}

Text within_budget(const Tokenizer& tokenizer, std::string_view text, size_t budget) {
  const Tokens tokens = tokenizer.encode(text);
  const auto kept = std::span(tokens).first(std::min(tokens.size(), budget));
  return Text(tokens.size() <= budget ? text : first_words(text, size_of(tokenizer, kept)));
}

// Its start says what a mail is about, and its end what is asked.
Text ends_within_budget(const Tokenizer& tokenizer, std::string_view mail, size_t budget) {
  const size_t omission = tokenizer.encode(kOmission).size() + 2;  // a cut may split a token
  if (tokenizer.encode(mail).size() <= budget || budget < 4 * omission)
    return within_budget(tokenizer, mail, budget);
  // The end that counts is that of the sender's own words, not of a footer or an older mail.
  const Text body = split_mail(mail).body;
  const std::string_view text = trimmed(body).empty() ? mail : trimmed(body);
  const Tokens tokens = tokenizer.encode(text);
  if (tokens.size() <= budget) return Text(text);
  const size_t half = (budget - omission) / 2;
  return Text(first_words(text, size_of(tokenizer, std::span(tokens).first(half))))
      .append(kOmission)
      .append(last_words(text, size_of(tokenizer, std::span(tokens).last(half))));
}

}  // namespace

Context read_context(const Tokenizer& tokenizer, const ContextTemplate& layout,
                     const ContextFields& fields) {
  Context context;
  context.language = parse_language_tag(fields.language);
  // All are read, since the names count even where an older template lacks a field.
  std::array<Text, kContextFields.size()> all;
  const auto own = [&](ContextField field) -> Text& { return all[static_cast<size_t>(field)]; };
  for (const ContextField field : kContextFields) {
    own(field) = read_field(field, fields, context.secrets);
  }
  context.people =
      read_people(own(ContextField::kTo), own(ContextField::kSender), own(ContextField::kPrevious));
  context.addressees = addressees_of(fields.to);
  context.facts.add(own(ContextField::kSubject), true);
  context.facts.add(own(ContextField::kPrevious));
  Text text;
  for (const ContextTemplate::Part& part : layout.parts) {
    const Text& field = own(part.field);
    const auto cut = part.field == ContextField::kPrevious ? ends_within_budget : within_budget;
    const Text kept = cut(tokenizer, trimmed(field), part.tokens);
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
