// The template for each opcode, and those for constants and locals, which emit nothing.

#include "jit/templates/bytecodes/templates.h"
#include "runtime/meta/constant_pool.h"

namespace tamp::jit::templates {
namespace {

template <typename T>
void push_constant(Context& c, Kind kind, T value) {
  c.frame.push(c.frame.constant(kind, Slot::of(value).bits));
}

void load_constant(Context& c) {
  const Class& holder = c.method().version();
  const std::optional<Slot> constant = resolved_constant(holder, c.bytecode().operand);
  if (!constant) return unresolved_instruction(c);
  push_constant(c, holder.constants->constant_kind(c.bytecode().operand), constant->bits);
}

// A local that dies here moves to the stack, so that the next template may overwrite its register.
void load_local(Context& c) {
  const Scope& scope = c.scope();
  const int slot = scope.first_local + scope.bytecode.operand;
  c.frame.push(c.frame.at(slot));
  if (scope.graph.ends_local[scope.bytecode.bci]) c.frame.set(slot, nullptr);
}

void store_local(Context& c) {
  const Scope& scope = c.scope();
  const bool is_dead = scope.graph.ends_local[scope.bytecode.bci];
  c.frame.set(scope.first_local + scope.bytecode.operand, is_dead ? nullptr : c.frame.top());
  c.frame.pop();
}

}  // namespace

// clang-format off
void compile_bytecode(Context& c) {
  using enum Op;
  const Op op = c.bytecode().op;
  switch (op) {
    case nop: return;
    case aconst_null: return push_constant(c, Kind::Reference, nullptr);
    case sipush: return push_constant<jint>(c, Kind::Int, c.bytecode().operand);
    case lconst_0: case lconst_1: return push_constant<jlong>(c, Kind::Long, op - lconst_0);
    case fconst_0: case fconst_1: case fconst_2:
      return push_constant(c, Kind::Float, static_cast<jfloat>(op - fconst_0));
    case dconst_0: case dconst_1: return push_constant<jdouble>(c, Kind::Double, op - dconst_0);
    case ldc: return load_constant(c);

    case iload: case lload: case fload: case dload: case aload: return load_local(c);
    case istore: case lstore: case fstore: case dstore: case astore: return store_local(c);
    case iinc: return increment_local(c);
    case pop: case pop2: case dup: case dup_x1: case dup_x2: case dup2: case dup2_x1: case dup2_x2: case swap:
      return c.frame.shuffle(info(op).pops, info(op).pushes);

    case iadd: case ladd: return integer_binary(c, Inst::kIdAdd);
    case isub: case lsub: return integer_binary(c, Inst::kIdSub);
    case iand: case land: return integer_binary(c, Inst::kIdAnd);
    case ior: case lor: return integer_binary(c, Inst::kIdOr);
    case ixor: case lxor: return integer_binary(c, Inst::kIdXor);
    case imul: case lmul: return integer_multiply(c);
    case idiv: case ldiv: return divide(c, emit::DivisionResult::Quotient);
    case irem: case lrem: return divide(c, emit::DivisionResult::Remainder);
    case ineg: case lneg: return integer_negate(c);
    case ishl: case lshl: return shift(c, Inst::kIdShl, Inst::kIdShlx);
    case ishr: case lshr: return shift(c, Inst::kIdSar, Inst::kIdSarx);
    case iushr: case lushr: return shift(c, Inst::kIdShr, Inst::kIdShrx);
    case i2l: return convert_integer(c, Kind::Long);
    case l2i: return convert_integer(c, Kind::Int);
    case i2b: return narrow(c, Type::Byte);
    case i2c: return narrow(c, Type::Char);
    case i2s: return narrow(c, Type::Short);

    case fadd: case dadd: return floating_binary(c, Inst::kIdAddss, Inst::kIdAddsd);
    case fsub: case dsub: return floating_binary(c, Inst::kIdSubss, Inst::kIdSubsd);
    case fmul: case dmul: return floating_binary(c, Inst::kIdMulss, Inst::kIdMulsd);
    case fdiv: case ddiv: return floating_binary(c, Inst::kIdDivss, Inst::kIdDivsd);
    case frem: case drem: return floating_remainder(c);
    case fneg: case dneg: return floating_negate(c);
    case i2f: case l2f: case d2f: return convert_to_floating(c, Kind::Float);
    case i2d: case l2d: case f2d: return convert_to_floating(c, Kind::Double);
    case f2i: case d2i: return truncate_to_integer(c, Kind::Int);
    case f2l: case d2l: return truncate_to_integer(c, Kind::Long);

    case lcmp: return compare_longs(c);
    case fcmpl: case dcmpl: return compare_floating(c, emit::IfUnordered::Less);
    case fcmpg: case dcmpg: return compare_floating(c, emit::IfUnordered::Greater);
    case ifeq: case ifne: case iflt: case ifge: case ifgt: case ifle:
    case if_icmpeq: case if_icmpne: case if_icmplt: case if_icmpge: case if_icmpgt: case if_icmple:
    case if_acmpeq: case if_acmpne: case ifnull: case ifnonnull: return compare_and_branch(c);
    case goto_: return c.paths.jump_to_block(c.scope(), c.scope().successor(0));
    case tableswitch: case lookupswitch: return switch_on_key(c);
    case ireturn: case lreturn: case freturn: case dreturn: case areturn: case return_:
      return return_from_method(c);

    case getstatic: case putstatic: case getfield: case putfield: return access_field(c);
    case arraylength: return array_length(c);
    case iaload: case laload: case faload: case daload: case aaload: case baload: case caload: case saload:
      return array_load(c);
    case iastore: case lastore: case fastore: case dastore: case aastore: case bastore: case castore:
    case sastore: return array_store(c);
    case new_: return new_object(c);
    case newarray: case anewarray: return new_array(c);
    case multianewarray: return new_multi_array(c);
    case checkcast: return check_cast(c);
    case instanceof: return instance_of(c);

    case invokevirtual: case invokespecial: case invokestatic: case invokeinterface: case invokedynamic:
      return invoke(c);
    case athrow: return throw_object(c);
    case monitorenter: return enter_monitor(c);
    case monitorexit: return exit_monitor(c);

    default: UNREACHABLE();  // jsr, ret, and the short forms that `decode` has made general
  }
}
// clang-format on

}  // namespace tamp::jit::templates
