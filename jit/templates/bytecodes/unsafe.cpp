// Templates for jdk.internal.misc.Unsafe, on which VarHandles, atomics and buffers rest. Each access takes
// the Unsafe itself, an object or null, an offset, and then its values.

#include "jit/templates/bytecodes/templates.h"
#include "runtime/classfile/descriptor.h"

namespace tamp::jit::templates {
namespace {

constexpr int kAddressOperands = 3;

Type last_parameter(const Method& method) {
  Type type = Type::Void;
  for (const std::string_view parameter : Parameters(method.descriptor.text()))
    type = type_of(parameter.front());
  return type;
}

// With a null object, the offset is an address.
Mem address_below(Context& c, int values) {
  Value* offset = c.frame.top(values);
  const Gp base = c.frame.load_gp(c.frame.top(values + 1));
  if (offset->fits_immediate()) return x86::ptr(base, static_cast<int32_t>(offset->integer()));
  return x86::ptr(base, c.frame.load_gp(offset));
}

// The value that is to be stored there is on top.
Mem address_to_update(Context& c, int values) {
  const Mem address = address_below(c, values);
  const Value* stored = c.frame.top();
  if (stored->kind == Kind::Reference && !stored->is_constant)
    emit::write_barrier(c, address, emit::StoreInto::FieldOrElement);
  return address;
}

void get_and_update(Context& c, decltype(emit::get_and_set) update) {
  const Kind kind = c.frame.top()->kind;
  const Mem address = address_to_update(c, 1);
  const Reg result = c.frame.writable(c.frame.top());
  update(c.as, kind, result, address, result);
  c.frame.replace(kAddressOperands + 1, kind, result);
}

void compare_and_update(Context& c, decltype(emit::compare_and_set) update, Kind result_kind,
                        const Facts* facts) {
  c.frame.claim(kRax);
  const Mem address = address_to_update(c, 2);
  const Reg replacement = c.frame.load(c.frame.top());
  c.frame.copy_to(kRax, c.frame.top(1));
  update(c.as, c.frame.top()->kind, address, replacement);
  c.frame.replace(kAddressOperands + 2, result_kind, kRax, facts);
}

}  // namespace

void unsafe_get(Context& c, Type type) {
  const Mem address = address_below(c, 0);
  const Reg result = c.frame.temporary(kind_of(type));
  emit::load_raw(c.as, type, result, address);
  c.frame.replace(kAddressOperands, kind_of(type), result, facts_of(type));
}

void unsafe_put(Context& c, const Method& callee) {
  store_value(c, last_parameter(callee), address_below(c, 1), c.frame.top(), emit::StoreInto::FieldOrElement);
  if (callee.intrinsic == Intrinsic::UnsafePutVolatile) emit::full_fence(c.as);
  c.frame.pop(kAddressOperands + 1);
}

void unsafe_get_and_add(Context& c) { get_and_update(c, emit::get_and_add); }

void unsafe_get_and_set(Context& c) { get_and_update(c, emit::get_and_set); }

void unsafe_compare_and_set(Context& c) {
  compare_and_update(c, emit::compare_and_set, Kind::Int, facts_of(Type::Boolean));
}

void unsafe_compare_and_exchange(Context& c) {
  compare_and_update(c, emit::compare_and_exchange, c.frame.top()->kind, &kNoFacts);
}

}  // namespace tamp::jit::templates
