#include "judge/search/mail_hasher.h"

#include <algorithm>
#include <utility>

#include "judge/query/limits.h"
#include "judge/search/healing.h"
#include "sources/mail/context.h"

namespace ec {

MailHasher::MailHasher(const Workspace& workspace, std::shared_ptr<const Mail> mail)
    : context_(read_context(workspace.model->tokenizer,
                            workspace.model->manifest().context_template,
                            {mail->subject, {}, mail->to})
                   .tokens),
      passage_(make_wiped<Passage>(read_passage(workspace.model->tokenizer, std::move(mail)))) {}

std::shared_ptr<const Passage> MailHasher::step(Workspace& workspace, size_t rows,
                                                const std::atomic<bool>& stop) {
  const std::span<const Token> rest = std::span(passage_->tokens).subspan(done_);
  if (rest.empty()) return passage_;
  // A long mail is read a window at a time, as it would be typed. No hash follows the last token.
  const auto window = rest.first(std::min(rest.size(), kWindowTokens));
  Tree& tree = workspace.tree;
  tree.begin_use(kOwner, true);
  const MissingNodes gap = find_settled(tree, context_, Tokens(window.begin(), window.end() - 1));
  if (!gap.chain.empty()) {
    tree.grow({&gap, 1}, rows, &stop);
    return nullptr;
  }
  NodeId node = tree.walk(Tree::kRoot, context_).parent;
  for (const Token token : window) {
    SimHash hash = simhash_of(tree.distribution(node).state.values);
    hash.resize(simhash_words(workspace.model->bundle.shape().hidden));  // the root has no state
    passage_->hashes.insert(passage_->hashes.end(), hash.begin(), hash.end());
    node = tree.child(node, token).value_or(node);
  }
  done_ += window.size();
  tree.release(kOwner);
  return nullptr;
}

}  // namespace ec
