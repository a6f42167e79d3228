// What the C ABI's opaque types are.
#pragma once

#include <memory>

#include "api/c/dispatcher.h"

struct ec_phrase_set {
  std::shared_ptr<const ec::PhraseSet> set;
};

struct ec_profile {
  std::shared_ptr<ec::ProfileAccess> access;
};

struct ec_composer {
  std::shared_ptr<ec::c::Dispatcher> dispatcher;
};

struct ec_draft {
  std::shared_ptr<ec::c::Dispatcher> dispatcher;
  // A call takes its own reference, since its callback may free the handle before it returns.
  std::shared_ptr<ec::Draft> draft;
};

struct ec_session {
  std::shared_ptr<ec::c::Dispatcher> dispatcher;
  std::shared_ptr<ec::Session> session;
  uint64_t listener;  // its ticket, or 0
};
