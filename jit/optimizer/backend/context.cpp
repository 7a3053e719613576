#include "jit/optimizer/backend/context.h"

#include "runtime/base/options.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/method.h"

namespace tamp::jit::optimizer {
namespace {

// Tells an exit where the values of a state are, and how to build its objects.
class StateWriter {
 public:
  StateWriter(Registers& registers, ExitBuilder& exit, const FrameState& state)
      : registers_(registers), exit_(exit), state_(state) {}

  void write(int slot_count) {
    for (const FrameState::Object& object : state_.objects) objects_.push_back(create(object));
    for (size_t i = 0; i < objects_.size(); i++) fill(state_.objects[i], objects_[i]);
    for (size_t i = 0; i < state_.slots.size() && state_.slots[i] < slot_count; i++)
      exit_.set_slot(state_.slots[i], source_of(i));
  }

 private:
  ExitBuilder::Source source_of(size_t index) {
    const Node& value = *state_.values[index];
    if (value.is(Opcode::Unallocated)) return objects_[value.bits];
    return {registers_.location_of(value), index < state_.addends.size() ? state_.addends[index] : 0};
  }

  ExitBuilder::Rebuilt create(const FrameState::Object& object) {
    const Layout& layout = *object.layout;
    if (layout.holds_vector()) return create_vector_box(layout, *state_.values[object.first_value]);
    if (layout.type->is_array())
      return exit_.new_array(*layout.type, static_cast<jint>(layout.members.size()));
    if (!layout.is_box()) return exit_.new_object(*layout.type);
    const Layout::Member& content = layout.members.front();
    return exit_.box({layout.type, layout.cached_boxes, layout.lowest_cached, content.offset, content.type},
                     source_of(object.first_value));
  }

  ExitBuilder::Rebuilt create_vector_box(const Layout& layout, const Node& vector) {
    constexpr Type kPieces[] = {Type::Byte, Type::Short, Type::Int, Type::Long};
    const int bytes = layout.vector.bytes();
    const Type piece = kPieces[std::min(std::countr_zero<unsigned>(bytes), size_shift(Type::Long))];
    const ExitBuilder::Rebuilt payload = exit_.new_array(*layout.payload_class, layout.vector.count);
    for (int offset = 0, cell = registers_.cell_of(vector); offset < bytes; offset += sizeof(Slot), cell--)
      exit_.set_field(payload, piece, layout::kArrayElements + offset, Location::cell(cell));
    const ExitBuilder::Rebuilt box = exit_.new_object(*layout.type);
    exit_.set_field(box, Type::Reference, layout.members.front().offset, payload);
    return box;
  }

  void fill(const FrameState::Object& object, ExitBuilder::Rebuilt rebuilt) {
    if (object.layout->is_box()) return;
    for (int index = object.first_value; const Layout::Member& member : object.layout->members) {
      if (!object.layout->holds_vector())
        exit_.set_field(rebuilt, member.type, member.offset, source_of(index++));
    }
    if (object.locks != 0) exit_.lock(rebuilt, object.locks);
  }

  Registers& registers_;
  ExitBuilder& exit_;
  const FrameState& state_;
  ArenaVector<ExitBuilder::Rebuilt> objects_;
};

int slots_without_operands(const Position& position) {
  return position.first_slot + position.method->max_locals +
         (position.method->flags.is_synchronized() ? 1 : 0);
}

}  // namespace

Context::Context(Assembler& assembler, const Liveness& liveness, CompiledCode& code)
    : Emitter(assembler),
      code(code),
      registers(assembler, liveness),
      tables(assembler),
      throw_to_caller(assembler.new_label()),
      liveness_(liveness) {}

const Position* Context::lasting(const Position* position) {
  if (position == nullptr) return nullptr;
  const Position*& copy = positions_[position];
  if (copy == nullptr) {
    copy = code.owner->metadata.create<Position>(
        Position{{position->method, position->bci, lasting(position->outer())}, position->first_slot});
  }
  return copy;
}

// --- Vectors ---

RegisterSet Context::vector_registers() const {
  RegisterSet found = 0;
  for (Reg reg = kXmm0; liveness_.has_vectors() && reg < kRegisterCount; reg++) {
    const Node* value = registers.allocation().in_register[reg];
    if (value != nullptr && value->is_vector()) found |= bit(reg);
  }
  return found;
}

void Context::copy_vectors_to_cells() {
  for (RegisterSet rest = vector_registers(); rest != 0; rest &= rest - 1) {
    const auto reg = static_cast<Reg>(std::countr_zero(rest));
    as.store_vector(cell_address(registers.cell_of(*registers.allocation().in_register[reg])), reg);
  }
}

void Context::end_vectors() {
  if (liveness_.has_vectors() && vector_registers() == 0) as.vzeroupper();
}

// --- Calls ---

void Context::call_stub(const Stub& stub, std::initializer_list<RuntimeArgument> arguments) {
  copy_vectors_to_cells();
  Emitter::call_stub(stub, arguments);
  for (RegisterSet rest = vector_registers(); rest != 0; rest &= rest - 1) {
    const auto reg = static_cast<Reg>(std::countr_zero(rest));
    as.load_vector(reg, cell_address(registers.cell_of(*registers.allocation().in_register[reg])));
  }
}

void Context::record_call(RegisterSet reference_registers) {
  reference_cells_.clear();
  registers.allocation().in_cell.for_each([&](int id) {
    const Node& value = liveness_.value(id);
    if (value.kind != Kind::Reference) return;
    const size_t cell = registers.cell_of(value);
    if (reference_cells_.size() <= cell / UINT64_WIDTH) reference_cells_.resize(cell / UINT64_WIDTH + 1);
    reference_cells_[cell / UINT64_WIDTH] |= uint64_t{1} << cell % UINT64_WIDTH;
  });
  tables.add_site(lasting(node->position), reference_registers, reference_cells_);
}

void Context::record_runtime_call() {
  RegisterSet references = 0;
  for (Reg reg = 0; reg < kXmm0; reg++) {
    const Node* value = registers.allocation().in_register[reg];
    if (value != nullptr && value->kind == Kind::Reference) references |= bit(reg);
  }
  record_call(references);
}

// --- Exits ---

Label Context::if_thrown() {
  if (edge_to_handler) return edge_to_handler();
  return node->state != nullptr && !node->throws_to_caller ? cold_exit(ExitReason::Exception)
                                                           : throw_to_caller;
}

void Context::deoptimize(ExitReason reason) {
  const FrameState& state = *node->state;
  const int slot_count =
      reason == ExitReason::Exception ? slots_without_operands(*state.position) : state.slot_count;
  if (!is_at_site(reason)) copy_vectors_to_cells();
  ExitBuilder exit(tables, slot_count);
  StateWriter(registers, exit, state).write(slot_count);
  // A guard that was a branch has the reason of the exit that it led to, whatever it tests.
  if (reason == ExitReason::UnexpectedClass && node->is(Opcode::Guard) && !node->state_is_past_failure)
    exit.set_culprit(registers.location_of(*node->left()));
  exit.leave(lasting(state.position), reason, blames_other_position(reason) ? node->position : nullptr);
}

void Context::describe_site(ExitReason reason) {
  if (reason == ExitReason::AfterCall ? node->state_is_in_call : node->state != nullptr) deoptimize(reason);
}

// Leaves the first time that it is reached, and the code stays in use, so each guard has its turn.
void Context::fail_guard_once() {
  const Label first_time = as.new_label();
  as.pushfq();
  as.sub(metadata_field(*code.owner->metadata.create<int64_t>(1)), 1);
  as.jz(first_time);
  as.popfq();
  const ColdPath cold(as, first_time);
  as.popfq();
  deoptimize(ExitReason::Stress);
}

Label Context::cold_exit(ExitReason reason) {
  if (options.jit.stress.guards && node->is(Opcode::Guard) && !node->state_is_past_failure) fail_guard_once();
  const Label start = as.new_label();
  const ColdPath cold(as, start);
  deoptimize(reason);
  return start;
}

void Context::before_first_access() {
  if (!node->stands_for_null_check) return;
  const Label handler = cold_exit(ExitReason::NullCheck);
  tables.add_null_trap(as.mark(), handler);
}

}  // namespace tamp::jit::optimizer
