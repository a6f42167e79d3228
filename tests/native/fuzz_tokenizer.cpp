#include <algorithm>
#include <vector>

#include "base/text/normalise.h"
#include "engine/bundle/bundle.h"
#include "fuzzing.h"
#include "judge/query/limits.h"
#include "judge/query/prompt.h"
#include "sources/mail/context.h"

namespace ec {
namespace {

// The fixture's tokens under the rules of every kind.
std::vector<Tokenizer> every_kind(const Bundle& bundle) {
  const Tokenizer own = bundle.read_tokenizer();
  std::vector<Token> added;  // some of them overlap
  for (Token token = 0; token < own.pieces().size(); ++token) {
    if (own.pieces()[token].size() > 1 && token % 4 < 2) added.push_back(token);
  }
  std::vector<Tokenizer> tokenizers;
  for (const Splitting splitting :
       {Splitting::kGpt2, Splitting::kGpt2Digits, Splitting::kQwen2, Splitting::kLlama3}) {
    for (const bool has_options : {false, true}) {
      tokenizers.emplace_back(std::vector(own.pieces().begin(), own.pieces().end()),
                              bundle.table<uint32_t>("merges"),
                              TokenizerKind{splitting, has_options, has_options},
                              std::span(added).first(has_options ? added.size() : 0));
    }
  }
  return tokenizers;
}

void check(const Tokenizer& tokenizer, const ByteTrie& prefixes, const ContextTemplate& layout,
           std::string_view input) {
  const auto spelled = [&](const Tokens& tokens) {
    Text text;
    for (const Token token : tokens) text += tokenizer.pieces()[token];
    return text;
  };
  require(spelled(tokenizer.encode(input)) == input);

  const Text typed = normalise_tail(input, kTypedBytes);
  for (const Prompt& prompt : {read_prompt(tokenizer, prefixes, typed),
                               prompt_after(tokenizer, prefixes, tokenizer.encode(typed))}) {
    require(prompt.fragment.size() <= kFragmentBytes);
    require(typed.ends_with(spelled(prompt.settled) + prompt.fragment));
    for (const Cut& cut : prompt.cuts) {
      require(spelled(cut.path) ==
              prompt.fragment.substr(0, prompt.fragment.size() - cut.rest_size));
    }
  }
  require(read_prompt(tokenizer, prefixes, typed).settled.size() <= kWindowTokens);
  require(read_context(tokenizer, layout, {input, input, input}).tokens.size() <=
          most_tokens(layout));
}

}  // namespace

void fuzz(std::string_view input) {
  static const Bundle bundle{std::filesystem::path(EC_FIXTURE)};
  static const std::vector<Tokenizer> tokenizers = every_kind(bundle);
  static const ByteTrie prefixes(tokenizers.front().pieces());
  // One kind for each input, so that a short run still tries many.
  check(tokenizers[input.size() % tokenizers.size()], prefixes, bundle.manifest().context_template,
        input);
}

}  // namespace ec
