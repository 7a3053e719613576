// Templates for library methods that come down to a few instructions, or to a constant.

#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "jit/x64/method_compiler.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit {
namespace {

Class* constant_class(const Value* mirror) {
  return mirror->is_constant && !mirror->is_null() ? &class_of_mirror(mirror->object()) : nullptr;
}

bool is_cloneable(const Class* type) {
  return type != nullptr &&
         std::any_of(type->all_interfaces.begin(), type->all_interfaces.end(),
                     [](const Class* interface) { return interface->name == "java/lang/Cloneable"; });
}

// The class that called the caller-sensitive method being compiled, if that is inlined into application code.
// The JDK's own frames may be ones that only forward a call.
const Class* inlined_caller(const Scope& scope) {
  if (!scope.method.is_caller_sensitive || scope.caller == nullptr) return nullptr;
  const Method& caller = scope.caller->method;
  const ClassLoader& loader = *caller.holder->loader;
  return loader.is_privileged || loader.is_boot() || loader.is_for_reflection || caller.is_hidden
             ? nullptr
             : caller.holder;
}

bool named_class_is_array(const Scope& scope) {
  const ConstantPool& pool = *scope.method.holder->constants;
  return pool.class_name(pool.member_class_index(scope.bytecode.operand)).text().front() == '[';
}

}  // namespace

// If it returns false, the arguments are still on the stack.
bool MethodCompiler::intrinsic(const Method& callee) {
  const Intrinsic which = callee.intrinsic;
  const bool needs_only_facts =
      which == Intrinsic::GetClass || which == Intrinsic::IsInstance || which == Intrinsic::IsCompileConstant;
  if (!needs_only_facts) escape_from(frame_.size() - callee.argument_slots);
  if (which >= Intrinsic::UnsafeGet) return unsafe_intrinsic(callee);
  if (which >= Intrinsic::Abs) {
    return frame_.top()->is_floating() || which == Intrinsic::RawBits ? floating_intrinsic(callee)
                                                                      : integer_intrinsic(which);
  }
  if (which >= Intrinsic::IsInstance) return class_intrinsic(which);
  switch (which) {
    case Intrinsic::GetClass: get_class(); return true;
    case Intrinsic::IdentityHash: identity_hash(); return true;
    case Intrinsic::BytesEqual: bytes_equal(); return true;
    case Intrinsic::Clone: return clone();
    case Intrinsic::GetUtf16Char: utf16_access(false); return true;
    case Intrinsic::PutUtf16Char: utf16_access(true); return true;
    case Intrinsic::CallSiteTarget: return bytecode_calls_directly_ && call_site_target(callee);
    case Intrinsic::CallerClass: {
      const Class* caller = inlined_caller(*scope_);
      if (caller != nullptr) frame_.push(object_constant(caller->mirror));
      return caller != nullptr;
    }
    case Intrinsic::CheckIndex: return check_index();
    case Intrinsic::IsCompileConstant:
      frame_.replace(1, frame_.int_constant(frame_.top()->is_constant ? 1 : 0));
      return true;
    case Intrinsic::CurrentThread: {
      const Reg result = frame_.temporary();
      as_.mov(gp64(result), MEMBER(kThread, Thread, object));
      frame_.replace(0, Kind::Reference, result);
      return true;
    }
    case Intrinsic::SpinWait:
      as_.pause();
      frame_.clobber_all();
      return true;
    default: return false;
  }
}

bool MethodCompiler::clone() {
  Value* original = frame_.top();
  if (Class* exact = original->facts->exact_type(); exact != nullptr && exact->is_array()) {
    clone_array(*exact);
    return true;
  }
  if (!is_cloneable(original->facts->type) && !(bytecode_calls_directly_ && named_class_is_array(*scope_)))
    return false;
  try_runtime<runtime::copy>(original);
  runtime_result(1, Kind::Reference, original->facts);
  return true;
}

// Guesses that a mutable call site keeps its target, which is then a constant, and can be inlined.
bool MethodCompiler::call_site_target(const Method& getter) {
  Value* site = frame_.top();
  const Field* field = resolved_field(getter, decode(getter.code, 1));  // aload_0, getfield, areturn
  const bool guesses = allows(Optimization::Speculation) && options.jit.count > 0 &&
                       JitRecord::of(method_).recompilations < tuning::kMaxCallSiteRecompilations;
  if (!guesses || !site->is_constant || field == nullptr) return false;
  Object* target = HeapRef(site->object(), field->offset);
  Mem present = x86::ptr(frame_.load_gp(site), static_cast<int32_t>(field->offset));
  present.setSize(size_of(Type::Reference));
  as_.emit(Inst::kIdCmp, present, encoded_reference(as_, target));
  as_.jne(cold_exit(ExitReason::NewTarget));
  frame_.replace(1, object_constant(target));
  return true;
}

void MethodCompiler::get_class() {
  Value* object = frame_.top();
  if (const Class* exact = object->facts->exact_type())
    return frame_.replace(1, object_constant(exact->mirror));
  const Reg result = frame_.writable(object);
  as_.mov(gp32(result), x86::ptr(gp64(result), layout::kClass));
  as_.mov(gp64(result), MEMBER(gp64(result), Class, mirror));
  frame_.replace(1, Kind::Reference, result,
                 arena.create(Facts{.type = library_layout.class_class, .is_exact = true, .non_null = true}));
}

// It gives zero for null, as System.identityHashCode must.
void MethodCompiler::identity_hash() {
  const Gp object = frame_.load_gp(frame_.top());
  const Reg result = frame_.temporary();
  const Label has_none = as_.new_label();
  const Label done = as_.new_label();
  if (!frame_.top()->facts->non_null) {
    as_.move_immediate(result, 0);
    as_.test(object, object);
    as_.jz(done);
  }
  as_.mov(gp32(result), x86::ptr(object, layout::kLock));
  as_.and_(gp32(result), lock_word::kHash);
  as_.jz(has_none);
  as_.bind(done);
  {
    const ColdPath cold(as_, has_none);
    call_runtime<runtime::identity_hash>(object);
    as_.move(result, kR11);
    as_.jmp(done);
  }
  frame_.replace(1, Kind::Int, result);
}

// Two byte arrays, neither null. It compares whole words, since the padding after the last element is zero.
void MethodCompiler::bytes_equal() {
  constexpr int kWord = sizeof(uint64_t);
  const Gp first = frame_.load_gp(frame_.top(1));
  const Gp second = frame_.load_gp(frame_.top());
  const Reg result = frame_.temporary();
  const Gp offset = gp64(result);
  const Label is_long = as_.new_label();
  const Label next_word = as_.new_label();
  const Label done = as_.new_label();
  as_.mov(offset.r32(), x86::ptr(first, layout::kArrayLength));
  as_.cmp(offset.r32(), x86::ptr(second, layout::kArrayLength));
  as_.jne(done);
  as_.cmp(offset.r32(), tuning::kBytesBetweenPolls);
  as_.ja(is_long);
  as_.add(offset, kWord - 1);
  as_.and_(offset, -kWord);
  as_.jz(done);
  as_.bind(next_word);
  as_.mov(kScratch, x86::ptr(first, offset, 0, layout::kArrayElements - kWord));
  as_.cmp(kScratch, x86::ptr(second, offset, 0, layout::kArrayElements - kWord));
  as_.jne(done);
  as_.sub(offset, kWord);
  as_.jnz(next_word);
  as_.bind(done);
  as_.sete(offset.r8());
  as_.movzx(offset.r32(), offset.r8());
  {
    const ColdPath cold(as_, is_long);
    call_runtime<runtime::long_bytes_equal>(first, second);
    as_.cmp(kScratch32, 1);
    as_.jmp(done);
  }
  frame_.replace(2, Kind::Int, result, facts_of(Type::Boolean));
}

// A char in a byte[], at an index that the caller has checked.
void MethodCompiler::utf16_access(bool stores) {
  const int index_depth = stores ? 1 : 0;
  const Gp bytes = frame_.load_gp(frame_.top(index_depth + 1));
  const Mem address = x86::ptr(bytes, gp64(frame_.load(frame_.top(index_depth))), 1, layout::kArrayElements);
  if (stores) {
    store_as(Type::Char, address, storable(Type::Char, frame_.top()));
    frame_.pop(3);
  } else {
    const Reg result = frame_.temporary();
    load_as(Type::Char, result, address);
    frame_.replace(2, Kind::Int, result, facts_of(Type::Char));
  }
}

// checkIndex(index, length, formatter): the interpreter does the throwing.
bool MethodCompiler::check_index() {
  if (!scope_->speculates || !bytecode_calls_directly_ ||
      scope_->profile.has(bytecode().bci, Note::GuardFailed))
    return false;
  Value* index = frame_.top(2);
  Value* length = frame_.top(1);
  const Gp limit = frame_.load_gp(length);
  const Gp position = frame_.load_gp(index);
  const Label out_of_bounds = cold_exit(ExitReason::OutOfBounds);
  if (!length->facts->is_non_negative()) {
    as_.test(limit, limit);
    as_.js(out_of_bounds);
  }
  as_.cmp(position, limit);
  as_.jae(out_of_bounds);
  frame_.learn(index, {.max = std::min<uint32_t>(index->facts->max, INT32_MAX - 1), .below = length});
  frame_.replace(3, index);
  return true;
}

// These need the Class to be a constant, as it is in a method handle or a VarHandle.
bool MethodCompiler::class_intrinsic(Intrinsic which) {
  const bool takes_two =
      which == Intrinsic::IsInstance || which == Intrinsic::IsAssignableFrom || which == Intrinsic::NewArray;
  Class* type = constant_class(frame_.top(takes_two ? 1 : 0));
  if (type == nullptr) return false;
  const auto answer = [&](bool truth) {
    frame_.replace(takes_two ? 2 : 1, frame_.int_constant(truth ? 1 : 0));
    return true;
  };
  switch (which) {
    case Intrinsic::IsArray: return answer(type->is_array());
    case Intrinsic::IsPrimitive: return answer(type->is_primitive());
    case Intrinsic::IsInterface: return answer(type->is_interface());
    case Intrinsic::IsAssignableFrom: {
      const Class* other = constant_class(frame_.top());
      if (other == nullptr) return false;
      return answer(type->is_primitive() || other->is_primitive() ? type == other
                                                                  : other->is_subtype_of(*type));
    }
    case Intrinsic::IsInstance:
      if (type->is_primitive()) return answer(false);
      if (!bytecode_calls_directly_) return false;
      instance_of(*type, 2);
      return true;
    case Intrinsic::NewArray:
      if (type->array_class == nullptr) return false;
      allocate_array(*type->array_class, 2);
      return true;
    case Intrinsic::AllocateInstance:
      if (!type->allocates_plainly || !type->is_initialized() || type->is_array() || type->is_primitive())
        return false;
      allocate_object(*type, 2);
      return true;
    default: UNREACHABLE();
  }
}

bool MethodCompiler::integer_intrinsic(Intrinsic which) {
  const auto unary = [&](InstId instruction, uint32_t max) {
    const Kind kind = frame_.top()->kind;
    const Reg result = frame_.writable(frame_.top());
    as_.emit(instruction, gp(result, kind), gp(result, kind));
    frame_.replace(1, Kind::Int, result, arena.create(Facts{.max = max}));
    return true;
  };
  const Kind kind = frame_.top()->kind;
  constexpr uint32_t kMostBits = 64;
  switch (which) {
    case Intrinsic::BitCount: return cpu().hasPOPCNT() && unary(Inst::kIdPopcnt, kMostBits);
    case Intrinsic::LeadingZeros: return cpu().hasLZCNT() && unary(Inst::kIdLzcnt, kMostBits);
    case Intrinsic::TrailingZeros: return cpu().hasBMI() && unary(Inst::kIdTzcnt, kMostBits);
    case Intrinsic::RotateLeft: shift(Inst::kIdRol, Inst::kIdNone); return true;
    case Intrinsic::RotateRight: shift(Inst::kIdRor, Inst::kIdNone); return true;
    case Intrinsic::Min: integer_min_max(CondCode::kSignedGT); return true;
    case Intrinsic::Max: integer_min_max(CondCode::kSignedLT); return true;
    case Intrinsic::ReverseBytes: {
      const Reg result = frame_.writable(frame_.top());
      as_.bswap(gp(result, kind));
      frame_.replace(1, kind, result);
      return true;
    }
    case Intrinsic::Abs: {
      const Reg result = frame_.writable(frame_.top());
      as_.move(kR11, result);
      as_.neg(gp(result, kind));
      as_.cmovs(gp(result, kind), gp(kR11, kind));
      frame_.replace(1, kind, result);
      return true;
    }
    case Intrinsic::MultiplyHigh: {
      frame_.claim(kRax);
      frame_.claim(kRdx);
      const Gp factor = frame_.load_gp(frame_.top());
      frame_.copy_to(kRax, frame_.top(1));
      as_.imul(factor);
      frame_.replace(2, kind, kRdx);
      return true;
    }
    default: UNREACHABLE();
  }
}

void MethodCompiler::integer_min_max(CondCode takes_second) {
  const Kind kind = frame_.top()->kind;
  const Facts facts{.max = std::max(frame_.top(1)->facts->max, frame_.top()->facts->max)};
  const Gp second = frame_.load_gp(frame_.top());
  const Reg result = frame_.writable(frame_.top(1));
  as_.cmp(gp(result, kind), second);
  as_.cmov(takes_second, gp(result, kind), second);
  frame_.replace(2, kind, result, arena.create(facts));
}

bool MethodCompiler::floating_intrinsic(const Method& callee) {
  Value* value = frame_.top();
  const Kind kind = kind_of(callee.return_type);
  const auto round = [&](x86::RoundImm mode) {
    if (!cpu().hasSSE4_1()) return false;
    const Reg result = frame_.writable(value);
    as_.roundsd(xmm(result), xmm(result), mode | x86::RoundImm::kSuppress);
    frame_.replace(1, kind, result);
    return true;
  };
  switch (callee.intrinsic) {
    case Intrinsic::Abs: floating_sign(Inst::kIdAndps, true); return true;
    case Intrinsic::Min: floating_min_max(false); return true;
    case Intrinsic::Max: floating_min_max(true); return true;
    case Intrinsic::Floor: return round(x86::RoundImm::kDown);
    case Intrinsic::Ceiling: return round(x86::RoundImm::kUp);
    case Intrinsic::RoundToEven: return round(x86::RoundImm::kNearest);
    case Intrinsic::SquareRoot: {
      const Reg result = frame_.writable(value);
      as_.sqrtsd(xmm(result), xmm(result));
      frame_.replace(1, kind, result);
      return true;
    }
    case Intrinsic::RawBits: {
      const Reg result = frame_.temporary(kind);
      frame_.copy_to(result, value);
      frame_.replace(1, kind, result);
      return true;
    }
    case Intrinsic::FusedMultiplyAdd: {
      if (!cpu().hasFMA()) return false;
      const Xmm first = xmm(frame_.load(frame_.top(2)));
      const Xmm second = xmm(frame_.load(frame_.top(1)));
      const Reg result = frame_.writable(value);
      as_.emit(kind == Kind::Float ? Inst::kIdVfmadd231ss : Inst::kIdVfmadd231sd, xmm(result), first, second);
      frame_.replace(3, kind, result);
      return true;
    }
    default: UNREACHABLE();
  }
}

// minsd and maxsd are right unless the operands are equal, as 0.0 and -0.0 are, or one is NaN.
void MethodCompiler::floating_min_max(bool is_max) {
  const Kind kind = frame_.top()->kind;
  const bool is_double = kind == Kind::Double;
  const Xmm second = xmm(frame_.load(frame_.top()));
  const Reg result = frame_.writable(frame_.top(1));
  const Label special = as_.new_label();
  const Label is_nan = as_.new_label();
  const Label done = as_.new_label();
  as_.emit(is_double ? Inst::kIdUcomisd : Inst::kIdUcomiss, xmm(result), second);
  as_.je(special);
  if (is_max)
    as_.emit(is_double ? Inst::kIdMaxsd : Inst::kIdMaxss, xmm(result), second);
  else
    as_.emit(is_double ? Inst::kIdMinsd : Inst::kIdMinss, xmm(result), second);
  as_.bind(done);
  {
    const ColdPath cold(as_, special);
    as_.jp(is_nan);
    as_.emit(is_max ? Inst::kIdAndps : Inst::kIdOrps, xmm(result), second);
    as_.jmp(done);
    as_.bind(is_nan);
    // The first NaN is the result, bit for bit, as it is in the library's bytecode.
    as_.emit(is_double ? Inst::kIdUcomisd : Inst::kIdUcomiss, xmm(result), xmm(result));
    as_.jp(done);
    as_.movaps(xmm(result), second);
    as_.jmp(done);
  }
  frame_.replace(2, kind, result);
}

}  // namespace tamp::jit
