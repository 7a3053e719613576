#include "jit/code/dead_slots.h"

#include <algorithm>

#include "jit/code/code_cache.h"
#include "jit/code/compiled_code.h"

namespace tamp::jit {

void clear_dead_cells(MachineFrame& exit) {
  for (MachineFrame* callee = &exit;; callee = callee->caller) {
    const CompiledCode* code = code_at(callee->return_address);
    if (code == nullptr) return;
    const Site& site = *code->site_at(callee->return_address);
    for (int cell = 0; cell < std::min(code->cell_count, Site::kTrackedCells); cell++) {
      if ((site.live_cells >> cell & 1) == 0) cell_of(*callee->caller, cell) = {};
    }
    for (Reg reg = 0; reg < kRegisterCount && site.live_registers != 0; reg++) {
      if ((site.live_registers & bit(reg)) == 0) cell_of(*callee, reg) = {};
    }
  }
}

}  // namespace tamp::jit
