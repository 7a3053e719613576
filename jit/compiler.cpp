#include "jit/compiler.h"

#include "runtime/base/check.h"

namespace tamp {

Compiler& make_compiler() { fatal("the JIT is not built yet: use -Xint"); }

}  // namespace tamp
