// Decides which values have registers at the top of a loop. Each back edge then has to put them there.
#pragma once

#include "jit/templates/context.h"

namespace tamp::jit::templates {

// The present place is the loop's header, as it is reached from outside.
void enter_loop(Context& c, Join& join, const Loop& loop);

}  // namespace tamp::jit::templates
