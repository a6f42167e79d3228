#include "search/key_writer.h"

#include <algorithm>
#include <utility>

#include "query/context.h"
#include "query/limits.h"
#include "search/healing.h"

namespace ec {

KeyWriter::KeyWriter(const Workspace& workspace, std::shared_ptr<const Mail> mail)
    : context_(read_context(workspace.model->tokenizer, workspace.model->manifest().context_template,
                            {mail->subject, {}, mail->to})
                   .tokens),
      passage_(make_wiped<Passage>(read_passage(workspace.model->tokenizer, std::move(mail)))) {}

std::shared_ptr<const Passage> KeyWriter::step(Workspace& workspace, size_t rows,
                                               const std::atomic<bool>& stop) {
  const std::span<const Token> rest = std::span(passage_->tokens).subspan(done_);
  if (rest.empty()) return passage_;
  // A long mail is read a window at a time, as it would be typed. No key follows the last token.
  const auto window = rest.first(std::min(rest.size(), kWindowTokens));
  Tree& tree = workspace.tree;
  tree.begin_use(kOwner);
  const Want want = find_settled(tree, context_, Tokens(window.begin(), window.end() - 1));
  if (!want.chain.empty()) {
    tree.grow({&want, 1}, rows, &stop);
    return nullptr;
  }
  NodeId node = tree.walk(Tree::kRoot, context_).parent;
  for (const Token token : window) {
    Key key = key_of(tree.distribution(node).state.values);
    key.resize(key_words(workspace.model->bundle.shape().hidden));  // the root has no state
    passage_->keys.insert(passage_->keys.end(), key.begin(), key.end());
    node = tree.child(node, token).value_or(node);
  }
  done_ += window.size();
  tree.forget(kOwner);
  return nullptr;
}

}  // namespace ec
