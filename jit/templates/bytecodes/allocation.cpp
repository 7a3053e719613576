// Templates that allocate.

#include "jit/x64/emit/allocation.h"
#include "jit/templates/bytecodes/templates.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit::templates {

void new_object(Context& c) {
  Class* type = resolved_class(c.method().version(), c.bytecode().operand);
  if (type == nullptr) return unresolved_instruction(c);
  allocate_object(c, *type, 0);
}

void allocate_object(Context& c, Class& type, int operands) {
  if (type.allocates_plainly) c.ensure_initialized(type);
  const Reg object = c.frame.temporary();
  emit::allocate_object(c, object, type, c.exception_target());
  c.frame.replace(operands, Kind::Reference, object, facts_of_instance(type));
}

void new_array(Context& c) {
  const Bytecode& bytecode = c.bytecode();
  if (bytecode.op == Op::newarray)
    return allocate_array(c, primitive_array_class(new_array_type(bytecode.operand)), 1);
  const Class* component = resolved_class(c.method().version(), bytecode.operand);
  Class* array_class = component != nullptr ? component->array_class.load() : nullptr;
  if (array_class == nullptr) return unresolved_instruction(c);
  allocate_array(c, *array_class, 1);
}

void allocate_array(Context& c, Class& array_class, int operands) {
  Value* length = c.frame.top();
  const Reg count = length->is_constant ? kNoRegister : c.frame.load(length);
  const Reg array = c.frame.temporary();
  if (length->is_constant)
    emit::allocate_fixed_array(c, array, array_class, static_cast<jint>(length->bits), c.exception_target());
  else
    emit::allocate_array(c, array, array_class, count, c.exception_target());
  c.frame.replace(operands, Kind::Reference, array, facts_of_instance(array_class));
}

void clone_array(Context& c, Class& exact_class) {
  const Reg original = c.frame.load(c.frame.top());
  const Reg copy = c.frame.temporary();
  const Reg spare = c.frame.temporary();
  emit::clone_array(c, copy, exact_class, original, spare, c.exception_target());
  c.frame.replace(1, Kind::Reference, copy, facts_of_instance(exact_class));
}

void new_multi_array(Context& c) {
  const int dimensions = c.bytecode().second;
  c.try_runtime<runtime::named_class>(c.method(), c.bytecode().bci);
  const Value* array_class = c.take_metadata_result(0);
  for (int i = 0; i < dimensions; i++) {
    c.frame.copy_to(kR11, c.frame.top(dimensions - i));
    c.as.mov(argument_address(i), kScratch);
  }
  c.try_runtime<runtime::new_multi_array>(array_class->location(), dimensions);
  c.take_runtime_result(dimensions + 1, Kind::Reference, &kNotNull);
}

}  // namespace tamp::jit::templates
