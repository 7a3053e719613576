#include "jit/code/frame_roots.h"

#include <bit>
#include <utility>

#include "jit/code/code_cache.h"
#include "jit/code/compiled_code.h"
#include "runtime/heap/root_set.h"

namespace tamp::jit {
namespace {

void add_cells(const MachineFrame& frame, int first_cell, uint64_t cells, RootSet& roots) {
  for (; cells != 0; cells &= cells - 1)
    roots.add_object(cell_of(frame, first_cell + std::countr_zero(cells)).as<Object*>());
}

}  // namespace

void add_frame_roots(const MachineFrame& exit, RootSet& roots) {
  const MachineFrame* callee = &exit;
  for (const CompiledCode* previous = nullptr;
       const CompiledCode* code = code_at(callee->place_in_caller());) {
    if (code != std::exchange(previous, code)) roots.add_metadata(code->start);
    const Site& site = *code->site_at(callee->place_in_caller());
    add_cells(*callee, 0, site.reference_registers, roots);
    for (int word = 0; word < site.cell_word_count; word++)
      add_cells(*callee->caller, word * UINT64_WIDTH, code->reference_cells[site.first_cell_word + word],
                roots);
    callee = callee->caller;
  }
}

}  // namespace tamp::jit
