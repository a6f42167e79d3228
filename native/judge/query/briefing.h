#pragma once

#include <memory>
#include <utility>

#include "judge/model.h"
#include "judge/query/query.h"

namespace ec {

// What a profile gives one draft: the memory that its audience allows, and examples before its
// context. Each is made when it is first needed. It is for one thread.
class Briefing {
 public:
  Briefing(std::shared_ptr<const Memory> memory, std::shared_ptr<const Context> context)
      : whole_(std::move(memory)), context_(std::move(context)) {}

  const std::shared_ptr<const Memory>& memory();
  // With the examples' tokens first. The draft's own context if there are none.
  const std::shared_ptr<const Context>& context(const Model& model);

  // An empty draft gets no examples, so that opening one never waits for them.
  static bool wants_examples(const Query& query) {
    return !query.typed.empty() && !query.only_phrases;
  }
  // The query must be of this draft.
  Query applied(const Model& model, Query query, bool with_examples);

 private:
  const std::shared_ptr<const Memory> whole_;
  const std::shared_ptr<const Context> context_;
  std::shared_ptr<const Memory> memory_;
  std::shared_ptr<const Context> with_examples_;
  std::shared_ptr<const Examples> examples_;
};

}  // namespace ec
