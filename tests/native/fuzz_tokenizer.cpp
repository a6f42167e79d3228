#include <algorithm>

#include "bundle/bundle.h"
#include "fuzzing.h"
#include "query/context.h"
#include "query/limits.h"
#include "query/prompt.h"
#include "text/normalise.h"

void ec::fuzz(std::string_view input) {
  static const Bundle bundle{std::filesystem::path(EC_FIXTURE)};
  static const Tokenizer tokenizer = bundle.read_tokenizer();
  static const ByteTrie prefixes(tokenizer.pieces());
  const auto spelled = [](const Tokens& tokens) {
    Text text;
    for (const Token token : tokens) text += tokenizer.pieces()[token];
    return text;
  };
  require(spelled(tokenizer.encode(input)) == input);

  const Text typed = normalise_tail(input, kTypedBytes);
  const Prompt prompt = read_prompt(tokenizer, prefixes, typed);
  require(prompt.settled.size() <= kWindowTokens);
  for (const Cut& cut : prompt.cuts) {
    const std::string_view whole_tokens(typed.data(), typed.size() - cut.rest_size);
    require(whole_tokens.ends_with(spelled(prompt.settled) + spelled(cut.path)));
  }

  const ContextTemplate& layout = bundle.manifest().context_template;
  require(read_context(tokenizer, layout, {input, input, input}).tokens.size() <=
          most_tokens(layout));
}
