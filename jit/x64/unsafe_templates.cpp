// Templates for jdk.internal.misc.Unsafe, on which VarHandles, atomics and buffers rest. Each access takes
// the Unsafe itself, an object or null, an offset, and then its values.

#include "jit/x64/method_compiler.h"
#include "runtime/classfile/descriptor.h"

namespace tamp::jit {
namespace {

constexpr int kAddressOperands = 3;

Type last_parameter(const Method& method) {
  Type type = Type::Void;
  for (const std::string_view parameter : Parameters(method.descriptor.text()))
    type = type_of(parameter.front());
  return type;
}

}  // namespace

// With a null object, the offset is an address.
Mem MethodCompiler::unsafe_address(int values) {
  Value* offset = frame_.top(values);
  const Gp base = frame_.load_gp(frame_.top(values + 1));
  if (offset->fits_immediate()) return x86::ptr(base, static_cast<int32_t>(offset->integer()));
  return x86::ptr(base, frame_.load_gp(offset));
}

bool MethodCompiler::unsafe_intrinsic(const Method& callee) {
  const Intrinsic which = callee.intrinsic;
  if (which != Intrinsic::UnsafeGet) frame_.clobber_all();  // it orders memory, or may write any of it
  switch (which) {
    case Intrinsic::UnsafeGet:
    case Intrinsic::UnsafeGetVolatile: {
      const Type type = callee.return_type;
      const Mem address = unsafe_address(0);
      const Reg result = frame_.temporary(kind_of(type));
      load_as(type, result, address);
      if (type == Type::Boolean) {  // any byte but zero is true
        as_.test(gp32(result), gp32(result));
        as_.setnz(gp32(result).r8());
      }
      frame_.replace(kAddressOperands, kind_of(type), result, facts_of(type));
      break;
    }
    case Intrinsic::UnsafePut:
    case Intrinsic::UnsafePutVolatile: {
      const Type type = last_parameter(callee);
      const Mem address = unsafe_address(1);
      if (type == Type::Reference) write_barrier(nullptr, address, frame_.top(), /*may_have_cards=*/true);
      store_as(type, address, storable(type, frame_.top()));
      if (which == Intrinsic::UnsafePutVolatile) full_fence();
      frame_.pop(kAddressOperands + 1);
      break;
    }
    case Intrinsic::UnsafeGetAndAdd:
    case Intrinsic::UnsafeGetAndSet: {
      const Kind kind = frame_.top()->kind;
      const Mem address = unsafe_address(1);
      const bool is_reference = kind == Kind::Reference;
      if (is_reference) write_barrier(nullptr, address, frame_.top(), /*may_have_cards=*/true);
      const Reg result = frame_.writable(frame_.top());
      if (which == Intrinsic::UnsafeGetAndAdd)
        as_.lock().xadd(address, gp(result, kind));
      else
        as_.xchg(address, is_reference ? encode_in_place(as_, gp64(result)) : gp(result, kind));
      if (is_reference) decode_in_place(as_, gp64(result));
      frame_.replace(kAddressOperands + 1, kind, result);
      break;
    }
    case Intrinsic::UnsafeCompareAndSet: unsafe_compare_and_swap(false); break;
    case Intrinsic::UnsafeCompareAndExchange: unsafe_compare_and_swap(true); break;
    case Intrinsic::FullFence: full_fence(); [[fallthrough]];
    case Intrinsic::OrderingFence: frame_.pop(); break;
    default: UNREACHABLE();
  }
  return true;
}

void MethodCompiler::unsafe_compare_and_swap(bool gives_old_value) {
  const Kind kind = frame_.top()->kind;
  frame_.claim(kRax);
  const Mem address = unsafe_address(2);
  Gp replacement = frame_.load_gp(frame_.top());
  frame_.copy_to(kRax, frame_.top(1));
  if (kind == Kind::Reference) {
    write_barrier(nullptr, address, frame_.top(), /*may_have_cards=*/true);
    encode_in_place(as_, x86::rax);
    replacement = encoded_reference(as_, replacement);
  }
  as_.lock().cmpxchg(address, replacement);
  if (gives_old_value) {
    if (kind == Kind::Reference) decode_in_place(as_, x86::rax);
    frame_.replace(kAddressOperands + 2, kind, kRax);
    return;
  }
  as_.sete(x86::al);
  as_.movzx(x86::eax, x86::al);
  frame_.replace(kAddressOperands + 2, Kind::Int, kRax, facts_of(Type::Boolean));
}

}  // namespace tamp::jit
