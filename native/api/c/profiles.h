#pragma once

#include "edge_compose.h"
#include "sources/profile/mail.h"

namespace ec::c {

// It views the caller's texts.
SentMail sent_mail_of(const ec_mail* mail);

}  // namespace ec::c
