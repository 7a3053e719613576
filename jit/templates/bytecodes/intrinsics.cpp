// Templates for library methods that come down to a few instructions, or to a constant.

#include <algorithm>

#include "jit/plan/callees.h"
#include "jit/templates/bytecodes/templates.h"
#include "jit/x64/emit/types.h"
#include "jit/x64/reference_access.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit::templates {
namespace {

using enum Attempt;

// --- Objects and threads ---

void get_class(Context& c) {
  Value* object = c.frame.top();
  if (const Class* exact = object->facts->exact_type())
    return c.frame.replace(1, c.frame.object_constant(exact->mirror));
  const Reg source = c.frame.load(object);
  const Reg result = c.frame.overwritable(object);
  emit::load_mirror(c.as, result, source);
  c.frame.replace(1, Kind::Reference, result, facts_of_instance(*library_layout.class_class));
}

void identity_hash(Context& c) {
  const Reg object = c.frame.load(c.frame.top());
  const Reg result = c.frame.temporary();
  emit::identity_hash(c, result, object, c.frame.top()->facts->nullness());
  c.frame.replace(1, Kind::Int, result);
}

void current_thread(Context& c) {
  const Reg result = c.frame.temporary();
  c.as.mov(gp64(result), MEMBER(kThread, Thread, java_thread));
  c.frame.replace(0, Kind::Reference, result);
}

bool names_array_class(const Scope& scope) {
  const ConstantPool& pool = scope.method.constants();
  return pool.class_name(pool.member_class_index(scope.bytecode.operand)).text().front() == '[';
}

Attempt clone(Context& c, Arguments arguments) {
  const Value* original = c.frame.top();
  const KnownType known = original->facts->known_type();
  if (known.is_exact && known.type->is_array()) {
    clone_array(c, *known.type);
    return Done;
  }
  const bool is_allowed = (known.type != nullptr && is_cloneable(*known.type)) ||
                          (arguments == Arguments::AsInBytecode && names_array_class(c.scope()));
  if (!is_allowed) return Declined;
  c.try_runtime<runtime::copy>(original->location());
  c.take_runtime_result(1, Kind::Reference, original->facts);
  return Done;
}

// Guesses that a mutable call site keeps its target, which is then a constant, and can be inlined.
Attempt call_site_target(Context& c, const Method& getter, Arguments arguments) {
  Value* site = c.frame.top();
  const Field* field = steady_call_site_field(getter, *c.code.method);
  if (arguments != Arguments::AsInBytecode || site->constant_object() == nullptr || field == nullptr)
    return Declined;
  Object* target = HeapRef(*site->constant_object(), field->offset);
  const Mem present =
      x86::ptr(c.frame.load_gp(site), static_cast<int32_t>(field->offset), size_of(Type::Reference));
  c.as.emit(Inst::kIdCmp, present, encoded_reference(c.as, target));
  c.as.jne(c.guard_failure(ExitReason::NewTarget));
  c.frame.replace(1, c.frame.object_constant(target));
  return Done;
}

Attempt caller_class(Context& c) {
  const Scope* outer = c.scope().caller;
  const Class* caller = inlined_caller(c.method(), outer != nullptr ? &outer->method : nullptr);
  if (caller == nullptr) return Declined;
  c.frame.push(c.frame.object_constant(caller->mirror));
  return Done;
}

// --- Strings and indices ---

void bytes_equal(Context& c) {
  const Reg first = c.frame.load(c.frame.top(1));
  const Reg second = c.frame.load(c.frame.top());
  const Reg result = c.frame.temporary();
  emit::bytes_equal(c, result, first, second);
  c.frame.replace(2, Kind::Int, result, facts_of(Type::Boolean));
}

// A char in a byte[], at an index that the caller has checked.
Mem utf16_char(Context& c, Value* bytes, Value* index) {
  const Gp base = c.frame.load_gp(bytes);
  return x86::ptr(base, gp64(c.frame.load(index)), size_shift(Type::Char), layout::kArrayElements);
}

void get_utf16_char(Context& c) {
  const Mem address = utf16_char(c, c.frame.top(1), c.frame.top());
  const Reg result = c.frame.temporary();
  emit::load(c.as, Type::Char, result, address);
  c.frame.replace(2, Kind::Int, result, facts_of(Type::Char));
}

void put_utf16_char(Context& c) {
  const Mem address = utf16_char(c, c.frame.top(2), c.frame.top(1));
  emit::store(c.as, Type::Char, address, storable(c, Type::Char, c.frame.top()));
  c.frame.pop(3);
}

// checkIndex(index, length, formatter): the interpreter does the throwing.
Attempt check_index(Context& c, Arguments arguments) {
  if (!c.scope().speculates || arguments != Arguments::AsInBytecode ||
      c.scope().profile.has(c.bytecode().bci, Note::GuardFailed))
    return Declined;
  Value* index = c.frame.top(2);
  Value* length = c.frame.top(1);
  const Gp limit = c.frame.load_gp(length);
  const Gp position = c.frame.load_gp(index);
  const Label out_of_bounds = c.guard_failure(ExitReason::OutOfBounds);
  if (!length->facts->is_non_negative()) {
    c.as.test(limit, limit);
    c.as.js(out_of_bounds);
  }
  c.as.cmp(position, limit);
  c.as.jae(out_of_bounds);
  c.frame.learn(index, {.max = std::min<uint32_t>(index->facts->max, INT32_MAX - 1), .below = length});
  c.frame.replace(3, index);
  return Done;
}

// --- Classes. These need the Class to be a constant, as it is in a method handle or a VarHandle ---

Class* constant_class(const Value* mirror) {
  return mirror->constant_object() != nullptr ? &class_of_mirror(*mirror->constant_object()) : nullptr;
}

Attempt answer(Context& c, int operands, bool truth) {
  c.frame.replace(operands, c.frame.int_constant(truth ? 1 : 0));
  return Done;
}

Attempt ask_class(Context& c, bool (Class::*question)() const) {
  const Class* type = constant_class(c.frame.top());
  return type != nullptr ? answer(c, 1, (type->*question)()) : Declined;
}

Attempt is_assignable_from(Context& c) {
  const Class* type = constant_class(c.frame.top(1));
  const Class* other = constant_class(c.frame.top());
  if (type == nullptr || other == nullptr) return Declined;
  return answer(c, 2,
                type->is_primitive() || other->is_primitive() ? type == other : other->is_subtype_of(*type));
}

Attempt is_instance(Context& c, Arguments arguments) {
  Class* type = constant_class(c.frame.top(1));
  if (type == nullptr || type->is_primitive() || arguments != Arguments::AsInBytecode) return Declined;
  test_instance(c, *type, 2);
  return Done;
}

Attempt new_array_of(Context& c) {
  const Class* component = constant_class(c.frame.top(1));
  if (component == nullptr || component->array_class == nullptr) return Declined;
  allocate_array(c, *component->array_class, 2);
  return Done;
}

Attempt allocate_instance(Context& c) {
  Class* type = constant_class(c.frame.top());
  if (type == nullptr || !type->allocates_plainly || !type->is_initialized() || type->is_array() ||
      type->is_primitive())
    return Declined;
  allocate_object(c, *type, 2);
  return Done;
}

// --- Arithmetic ---

// `change` is given a register that holds the one operand, and the kind of that.
template <typename Change>
void change_in_place(Context& c, Change change) {
  const Kind kind = c.frame.top()->kind;
  const Reg result = c.frame.writable(c.frame.top());
  change(result, kind);
  c.frame.replace(1, kind, result);
}

Attempt count_bits(Context& c, InstId instruction, asmjit::CpuFeatures::X86::Id needed) {
  static constexpr Facts kBitCount{.max = INT64_WIDTH};
  if (!cpu().has(needed)) return Declined;
  const Kind kind = c.frame.top()->kind;
  const Reg result = c.frame.writable(c.frame.top());
  c.as.emit(instruction, gp(result, kind), gp(result, kind));
  c.frame.replace(1, Kind::Int, result, &kBitCount);
  return Done;
}

void reverse_bytes(Context& c) {
  change_in_place(c, [&](Reg value, Kind kind) { c.as.bswap(gp(value, kind)); });
}

void absolute_value(Context& c) {
  if (c.frame.top()->is_floating()) return floating_abs(c);
  change_in_place(c, [&](Reg value, Kind kind) {
    c.as.move(kR11, value);
    c.as.neg(gp(value, kind));
    c.as.cmovs(gp(value, kind), gp(kR11, kind));
  });
}

void min_or_max(Context& c, emit::Extreme extreme) {
  const Kind kind = c.frame.top()->kind;
  const Facts facts{.max = std::max(c.frame.top(1)->facts->max, c.frame.top()->facts->max)};
  const Reg second = c.frame.load(c.frame.top());
  const Reg result = c.frame.writable(c.frame.top(1));
  if (is_xmm(result)) {
    emit::floating_extreme(c.as, extreme, kind, result, result, second);
  } else {
    c.as.cmp(gp(result, kind), gp(second, kind));
    c.as.cmov(extreme == emit::Extreme::Min ? CondCode::kSignedGT : CondCode::kSignedLT, gp(result, kind),
              gp(second, kind));
  }
  c.frame.replace(2, kind, result, arena().create(facts));
}

void multiply_high(Context& c) {
  c.frame.claim(kRax);
  c.frame.claim(kRdx);
  const Gp factor = c.frame.load_gp(c.frame.top());
  c.frame.copy_to(kRax, c.frame.top(1));
  c.as.imul(factor);
  c.frame.replace(2, Kind::Long, kRdx);
}

void square_root(Context& c) {
  change_in_place(c, [&](Reg value, Kind /*kind*/) { c.as.sqrtsd(xmm(value), xmm(value)); });
}

Attempt round_by(Context& c, x86::RoundImm mode) {
  if (!cpu().hasSSE4_1()) return Declined;
  change_in_place(c, [&](Reg value, Kind /*kind*/) {
    c.as.roundsd(xmm(value), xmm(value), mode | x86::RoundImm::kSuppress);
  });
  return Done;
}

Attempt fused_multiply_add(Context& c) {
  if (!cpu().hasFMA()) return Declined;
  const Kind kind = c.frame.top()->kind;
  const Xmm first = xmm(c.frame.load(c.frame.top(2)));
  const Xmm second = xmm(c.frame.load(c.frame.top(1)));
  const Reg result = c.frame.writable(c.frame.top());
  c.as.emit(kind == Kind::Float ? Inst::kIdVfmadd231ss : Inst::kIdVfmadd231sd, xmm(result), first, second);
  c.frame.replace(3, kind, result);
  return Done;
}

void reinterpret_bits(Context& c, Kind to) {
  const Reg result = c.frame.temporary(to);
  c.frame.copy_to(result, c.frame.top());
  c.frame.replace(1, to, result);
}

}  // namespace

Attempt compile_intrinsic(Context& c, const Method& callee, Arguments arguments) {
  using enum Intrinsic;
  using Feature = asmjit::CpuFeatures::X86;
  switch (callee.intrinsic) {
    case None:
    case InvokeBasic:
    case LinkToStatic:
    case LinkToSpecial:
    case LinkToVirtual:
    case LinkToInterface: UNREACHABLE();

    case GetClass: get_class(c); break;
    case IdentityHash: identity_hash(c); break;
    case CurrentThread: current_thread(c); break;
    case SpinWait: c.as.pause(); break;
    case IsCompileConstant: return answer(c, 1, c.frame.top()->is_constant);
    case CallSiteTarget: return call_site_target(c, callee, arguments);
    case CallerClass: return caller_class(c);
    case CheckIndex: return check_index(c, arguments);
    case Clone: return clone(c, arguments);
    case Box:
    case VectorOperation:
    case LinkToNative:
    case CompressBits:
    case ExpandBits:
    case ToHalf:
    case FromHalf:
    case ProfileBoolean:
    case ReachabilityFence:
    case RefersTo:
    case ReverseTwoBytes:
    case GetModifiers:
    case GetArrayLength:
    case Power:
    case MultiplyExact:
    case CompareIntegers:
    case FillInStackTrace:
    case NewStringBuilder:
    case StartsWith:
    case MatchesIgnoringCase:
    case LongMagnitude:
    case ArrayCopy:
    case CompareLatin1:
    case CompareUtf16:
    case Mismatch:
    case FindLatin1Char:
    case FindUtf16Char:
    case FindLatin1String:
    case HasNegatives:
    case CountPositives:
    case Widen:
    case NarrowToLatin1:
    case NarrowToAscii:
    case GetSuperclass: return Attempt::Declined;
    case BytesEqual: bytes_equal(c); break;
    case GetUtf16Char: get_utf16_char(c); break;
    case PutUtf16Char: put_utf16_char(c); break;

    case IsInstance: return is_instance(c, arguments);
    case IsAssignableFrom: return is_assignable_from(c);
    case IsArray: return ask_class(c, &Class::is_array);
    case IsPrimitive: return ask_class(c, &Class::is_primitive);
    case IsInterface: return ask_class(c, &Class::is_interface);
    case NewArray: return new_array_of(c);
    case AllocateInstance: return allocate_instance(c);

    case Abs: absolute_value(c); break;
    case Min: min_or_max(c, emit::Extreme::Min); break;
    case Max: min_or_max(c, emit::Extreme::Max); break;
    case SquareRoot: square_root(c); break;
    case Floor: return round_by(c, x86::RoundImm::kDown);
    case Ceiling: return round_by(c, x86::RoundImm::kUp);
    case RoundToEven: return round_by(c, x86::RoundImm::kNearest);
    case FusedMultiplyAdd: return fused_multiply_add(c);
    case RawBits: reinterpret_bits(c, kind_of(callee.return_type)); break;
    case MultiplyHigh: multiply_high(c); break;
    case BitCount: return count_bits(c, Inst::kIdPopcnt, Feature::kPOPCNT);
    case LeadingZeros: return count_bits(c, Inst::kIdLzcnt, Feature::kLZCNT);
    case TrailingZeros: return count_bits(c, Inst::kIdTzcnt, Feature::kBMI);
    case ReverseBytes: reverse_bytes(c); break;
    case RotateLeft: rotate(c, Inst::kIdRol); break;
    case RotateRight: rotate(c, Inst::kIdRor); break;

    case UnsafeGet:
    case UnsafeGetVolatile: unsafe_get(c, callee.return_type); break;
    case UnsafePut:
    case UnsafePutVolatile: unsafe_put(c, callee); break;
    case UnsafeCompareAndSet: unsafe_compare_and_set(c); break;
    case UnsafeCompareAndExchange: unsafe_compare_and_exchange(c); break;
    case UnsafeGetAndAdd: unsafe_get_and_add(c); break;
    case UnsafeGetAndSet: unsafe_get_and_set(c); break;
    case FullFence: emit::full_fence(c.as); [[fallthrough]];
    case OrderingFence: c.frame.pop(); break;
  }
  return Done;
}

}  // namespace tamp::jit::templates
