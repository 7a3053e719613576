// Links all instructions but calls. Threads that race here write the same values.
#include "interp/linking.h"

#include "interp/handlers/handlers.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/object/object.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::interp {
namespace {

Class& current_class(const Thread& thread) { return thread.top_frame->method->version(); }

Result<Field*> named_field(Thread& thread) {
  return resolve_field(thread, *thread.top_frame->method, current_bytecode(thread));
}

Result<Class*> named_class(Thread& thread) {
  return resolve_class(thread, current_class(thread), current_bytecode(thread).operand);
}

Handler quicken(Instruction& instruction, Handler handler) {
  instruction.quicken(handler);
  return handler;
}

Handler quicken_if_initialized(const Class& type, Instruction& instruction, Handler handler) {
  return type.is_initialized() ? quicken(instruction, handler) : handler;
}

template <typename Format>
Result<void> link_static_field(Thread& thread, Format& instruction, const Field& field) {
  TRY(ensure_initialized(thread, *field.holder));
  instruction.mirror = field.holder->mirror;
  instruction.offset = field.offset;
  return {};
}

}  // namespace

Result<Handler> link_constant(Thread& thread, LoadConstant& instruction) {
  Class& holder = current_class(thread);
  const int index = current_bytecode(thread).operand;
  instruction.value = TRY(resolve_constant(thread, holder, index));
  return quicken(instruction, load_constant_handler(holder.constants->constant_kind(index)));
}

Result<Handler> link_get_field(Thread& thread, GetField& instruction) {
  const Field& field = *TRY(named_field(thread));
  instruction.offset = field.offset;
  return quicken(instruction, get_field_handler(field.type, instruction.first_source));
}

Result<Handler> link_put_field(Thread& thread, PutField& instruction) {
  const Field& field = *TRY(named_field(thread));
  instruction.offset = field.offset;
  return quicken(instruction, put_field_handler(field, instruction.first_source, instruction.second_source));
}

Result<Handler> link_get_static(Thread& thread, GetStatic& instruction) {
  const Field& field = *TRY(named_field(thread));
  TRY(link_static_field(thread, instruction, field));
  return quicken_if_initialized(*field.holder, instruction, get_static_handler(field.type));
}

Result<Handler> link_put_static(Thread& thread, PutStatic& instruction) {
  const Field& field = *TRY(named_field(thread));
  TRY(link_static_field(thread, instruction, field));
  return quicken_if_initialized(*field.holder, instruction,
                                put_static_handler(field, instruction.first_source));
}

Result<Handler> link_new(Thread& thread, WithClass& instruction) {
  Class& type = *TRY(named_class(thread));
  instruction.type = &type;
  // The general handler initialises the class, and a later run then links to the quick one.
  return quicken_if_initialized(type, instruction,
                                new_handler(type.is_initialized() && type.allocates_plainly));
}

Result<Handler> link_new_array(Thread& thread, WithClass& instruction) {
  instruction.type = TRY(array_class_of(thread, *TRY(named_class(thread))));
  return quicken(instruction, new_array_handler());
}

Result<Handler> link_type_test(Thread& thread, WithClass& instruction) {
  const Op op = current_bytecode(thread).op;
  // Null passes without the class being resolved (JVMS 6.5, checkcast).
  if (!slot_at(*thread.top_frame, instruction.input)->as<Object*>())
    return type_test_handler(op, TypeTest::General, instruction.first_source);

  Class& type = *TRY(named_class(thread));
  instruction.type = &type;
  const TypeTest test = type.display_depth != Class::kNotInDisplay ? TypeTest::Display
                        : type.is_interface()                      ? TypeTest::Interface
                                                                   : TypeTest::General;
  return quicken(instruction, type_test_handler(op, test, instruction.first_source));
}

}  // namespace tamp::interp
