// Serves a request of the attach protocol. The answer is a line with a status, and then text.
#pragma once

#include "runtime/tooling/attach/syntax.h"

namespace tamp {

struct Thread;

std::string answer_attach_request(Thread& thread, const AttachRequest& request);

}  // namespace tamp
