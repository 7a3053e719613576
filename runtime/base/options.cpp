#include "runtime/base/options.h"

namespace tamp {

Options options;

}  // namespace tamp
