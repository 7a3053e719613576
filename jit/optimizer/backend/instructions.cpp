#include "jit/optimizer/backend/instructions.h"

#include "jit/code/runtime_calls.h"
#include "jit/x64/emit/control.h"
#include "jit/x64/emit/locks.h"
#include "jit/x64/emit/memory.h"
#include "jit/x64/emit/types.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit::optimizer {
namespace {

void emit_guard(Context& c) {
  if (Assumption* assumption = c.node->assumption(); assumption != nullptr && !c.node->test.is_negated)
    return c.tables.emit_dormant_guard(*assumption, c.cold_exit(c.node->reason));
  const CondCode holds = emit_test(c);
  c.as.j(x86::negateCond(holds), c.cold_exit(c.node->reason));
}

// While an exception is on its way there is no state, and a lock that is not held is passed over.
void emit_unlock(Context& c) {
  const Reg object = c.registers.use(c.node->left());
  const Label done = c.as.new_label();
  emit::unlock(c, object, c.node->state != nullptr ? c.cold_exit(ExitReason::Unreached) : done);
  c.as.bind(done);
}

void emit_object_query(Context& c) {
  const Node& node = *c.node;
  const Reg object = c.registers.use(node.left());
  if (node.is(Opcode::IdentityHash))
    return emit::identity_hash(c, c.registers.define(node), object, nullness_of_operand(node));
  if (node.is(Opcode::BytesEqual)) {
    const Reg other = c.registers.use(node.right());
    return emit::bytes_equal(c, c.registers.define(node), object, other);
  }
  const Reg result = c.registers.define_late(node);
  c.before_first_access();
  emit::load_mirror(c.as, result, object);
}

}  // namespace

// clang-format off
void emit_node(Context& c) {
  using enum Opcode;
  const Node& node = *c.node;
  switch (node.op) {
    case Parameter: case OrderingFence: case KeepAlive: case Blackhole: return;
    case KeptConstant: return;  // the loop's header loads it, if it has a register to spare
    case Guard: return emit_guard(c);
    case Select: return emit_select(c);
    case Compare: return emit_compare(c);

    case Add: case Subtract: case Multiply: case Divide: case Remainder: case Negate: case And: case Or: case Xor:
    case ShiftLeft: case ShiftRight: case ShiftRightUnsigned: case RotateLeft: case Min: case Max: case Abs:
    case MultiplyHigh: case BitCount: case LeadingZeros: case TrailingZeros: case ReverseBytes: case SquareRoot:
    case CompressBits: case ExpandBits: case Floor: case Ceiling: case RoundToEven: case FusedMultiplyAdd:
    case LowestBit: case WithoutLowestBit: case AndNot:
      return node.is_floating() ? emit_floating_operation(c) : emit_integer_operation(c);
    case Convert: case Narrow: case RawBits: case ToHalf: case FromHalf: return emit_conversion(c);

    case GetClass: case IdentityHash: case BytesEqual: return emit_object_query(c);
    case CurrentThread: return c.as.load(c.registers.define(node), MEMBER(kThread, Thread, java_thread));
    case ArrayLength: case LoadField: case LoadElement: case LoadRaw: return emit_load(c);
    case StoreField: case StoreElement: case StoreRaw: return emit_store(c);
    case StoreIf: return emit_conditional_store(c);
    case Prefetch: return emit_prefetch(c);
    case CompareAndSet: case CompareAndExchange: case GetAndAdd: case GetAndSet: return emit_atomic(c);
    case FullFence: return emit::full_fence(c.as);
    case SpinWait: return static_cast<void>(c.as.pause());
    case New: case NewArray: case CloneArray: return emit_allocation(c);
    case LoadVector: case StoreVector: return emit_vector_access(c);
    case Broadcast: case LaneConstants: case Lanewise: case ConvertLanes: case CompareLanes: case Blend:
    case JoinHalves: case UpperHalf: case Lane: return emit_vector_operation(c);
    case EndVectors: return c.end_vectors();

    case Lock: return emit::lock(c, c.registers.use(node.left()));
    case Unlock: return emit_unlock(c);
    case Poll: return emit::poll(c, node.reason, c.if_thrown());
    case Initialize: return emit::ensure_initialized(c, node.klass(), c.if_thrown());
    case Call: return emit_call(c);
    case FastPath: return emit_fast_path(c);
    case CallRuntime: return emit_runtime_call(c);
    case TakeException:
      c.as.load(c.registers.define(node), MEMBER(kThread, Thread, pending_exception));
      return static_cast<void>(c.as.mov(MEMBER(kThread, Thread, pending_exception), 0));

    case MultiplyHalves: case ShuffleBytes: case SwapHalves: case Permute: case UnboxVector:
    case Constant: case Unallocated: case Phi: case Refine: case Proof: case Anchor:
    case Jump: case Branch: case Switch: case Catch: case Return: case Throw: case Deoptimize: UNREACHABLE();
  }
}
// clang-format on

}  // namespace tamp::jit::optimizer
