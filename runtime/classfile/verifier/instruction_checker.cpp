#include "runtime/classfile/verifier/instruction_checker.h"

#include <fmt/core.h>

#include "runtime/base/java_version.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/flow.h"
#include "runtime/classfile/names.h"
#include "runtime/classfile/syntax.h"

namespace tamp {
namespace {

using VType = VerificationType;

constexpr int kFirstArrayTypeCode = 4, kLastArrayTypeCode = 11;  // JVMS 6.5, newarray

VType object_type() {
  static const VType kObject = VType::named(Symbol::intern("java/lang/Object"));
  return kObject;
}

size_t dimensions(VType type) { return type.name().text().find_first_not_of('['); }

}  // namespace

Result<void> InstructionChecker::check(const Bytecode& bytecode) {
  const Op op = bytecode.op;
  if (bytecode.loads_local()) return state_.push(TRY(state_.local(bytecode.operand, bytecode.local_kind())));
  if (bytecode.stores_local()) return check_store(bytecode);
  if (bytecode.is_call()) return check_call(bytecode);
  if (is_between(op, Op::getstatic, Op::putfield)) return check_field(bytecode);
  if (is_between(op, Op::iaload, Op::saload)) return check_array_load(op);
  if (is_between(op, Op::iastore, Op::sastore)) return check_array_store(op);
  if (is_between(op, Op::pop, Op::swap)) return state_.shuffle(info(op).pops, info(op).pushes);
  if (is_between(op, Op::ireturn, Op::return_)) return check_return(op);

  switch (op) {
    case Op::aconst_null: return state_.push(VType::Null);
    case Op::ldc: return check_constant(bytecode);
    case Op::iinc: TRY(state_.local(bytecode.operand, Kind::Int)); return {};
    case Op::new_: return check_new(bytecode);
    case Op::newarray:
    case Op::anewarray:
    case Op::multianewarray: return check_new_array(bytecode);
    case Op::arraylength: TRY(pop_array(op)); return state_.push(VType::Integer);
    case Op::athrow: TRY(state_.pop(VType::named("java/lang/Throwable"))); return {};
    case Op::checkcast:
    case Op:: instanceof: {
      const VType target = TRY(class_operand(bytecode));
      TRY(state_.pop(object_type()));
      return state_.push(op == Op::checkcast ? target : VType::Integer);
    }
    case Op::jsr:
    case Op::ret:
      return state_.reject(fmt::format("Bad instruction: {:02x}", method_.code.code[bytecode.bci]));
    default: return check_by_table(op);
  }
}

// For the instructions whose row in the opcode table says it all.
Result<void> InstructionChecker::check_by_table(Op op) {
  const OpInfo& row = info(op);
  for (auto letter = row.pops.rbegin(); letter != row.pops.rend(); ++letter)
    TRY(*letter == 'L' ? state_.pop_reference() : state_.pop(VType::of_letter(*letter)));
  return row.pushes.empty() ? Result<void>() : state_.push(VType::of_letter(row.pushes[0]));
}

Result<void> InstructionChecker::check_store(const Bytecode& store) {
  const char letter = info(store.op).pops[0];
  return state_.set_local(store.operand,
                          TRY(letter == 'L' ? state_.pop_reference() : state_.pop(VType::of_letter(letter))));
}

Result<void> InstructionChecker::check_constant(const Bytecode& ldc) {
  const bool is_wide = static_cast<Op>(method_.code.code[ldc.bci]) == Op::ldc2_w;
  TRY(is_wide ? expect_entry(ldc.operand, {Tag::Long, Tag::Double, Tag::Dynamic})
              : expect_entry(ldc.operand, {Tag::String, Tag::Integer, Tag::Float, Tag::Class, Tag::MethodType,
                                           Tag::MethodHandle, Tag::Dynamic}));
  switch (constants_.tag(ldc.operand)) {
    case Tag::Integer: return state_.push(VType::Integer);
    case Tag::Float: return state_.push(VType::Float);
    case Tag::Long: return state_.push(VType::Long);
    case Tag::Double: return state_.push(VType::Double);
    case Tag::String: return state_.push(VType::named("java/lang/String"));
    case Tag::Class: return state_.push(VType::named("java/lang/Class"));
    case Tag::MethodType: return state_.push(VType::named("java/lang/invoke/MethodType"));
    case Tag::MethodHandle: return state_.push(VType::named("java/lang/invoke/MethodHandle"));
    default: break;
  }
  const VType type = VType::of(descriptor_of(ldc));
  return type.is_wide() == is_wide ? state_.push(type) : state_.reject("Invalid type in ldc");
}

Result<void> InstructionChecker::check_return(Op op) {
  const std::string_view declared = return_descriptor(method_.descriptor);
  if (op == Op::return_) {
    if (declared != "V") return state_.reject("Method expects a return value");
    if (state_.frame().is_this_uninitialized)
      return state_.reject("Constructor must call super() or this() before return");
    return {};
  }
  const VType value =
      TRY(op == Op::areturn ? state_.pop_reference() : state_.pop(VType::of_letter(info(op).pops[0])));
  if (declared == "V") return state_.reject("Method does not expect a return value");
  const VType wanted = VType::of(declared);
  if (TRY(value.is_assignable_to(wanted, class_.hierarchy))) return {};
  return state_.reject_popped("Bad return type", value, wanted.to_string() + " (from method signature)");
}

// --- Arrays and objects ---

// Gives null, or an array that suits the instruction.
Result<VType> InstructionChecker::pop_array(Op op) {
  const VType array = TRY(state_.pop_reference());
  if (array == VType::Null) return array;
  if (array.is_array()) {
    const Type element = array.element_type() == Type::Boolean ? Type::Byte : array.element_type();
    if (op == Op::arraylength || element == array_access_type(op)) return array;
  }
  return state_.reject_popped(fmt::format("Bad type on operand stack in {}", info(op).name), array,
                              "a suitable array type");
}

Result<void> InstructionChecker::check_array_load(Op op) {
  TRY(state_.pop(VType::Integer));
  const VType array = TRY(pop_array(op));
  if (op != Op::aaload) return state_.push(VType::of_letter(info(op).pushes[0]));
  return state_.push(array == VType::Null ? array : array.component());
}

Result<void> InstructionChecker::check_array_store(Op op) {
  TRY(state_.pop(op == Op::aastore ? object_type() : VType::of_letter(info(op).pops.back())));
  TRY(state_.pop(VType::Integer));
  TRY(pop_array(op));
  return {};
}

Result<void> InstructionChecker::check_new(const Bytecode& bytecode) {
  if (TRY(class_operand(bytecode)).is_array()) return state_.reject("Illegal new instruction");
  return state_.push(VType::uninitialized(bytecode.bci));
}

Result<void> InstructionChecker::check_new_array(const Bytecode& bytecode) {
  VType array;
  int lengths = 1;
  if (bytecode.op == Op::newarray) {
    if (bytecode.operand < kFirstArrayTypeCode || bytecode.operand > kLastArrayTypeCode)
      return state_.reject("Illegal newarray instruction");
    array = VType::named(std::string{'[', static_cast<char>(new_array_type(bytecode.operand))});
  } else if (bytecode.op == Op::anewarray) {
    const VType component = TRY(class_operand(bytecode));
    if (dimensions(component) == kMaxArrayDimensions)
      return state_.reject("Illegal anewarray instruction, array has more than 255 dimensions");
    array = VType::named(
        fmt::format(fmt::runtime(component.is_array() ? "[{}" : "[L{};"), component.name().text()));
  } else {
    array = TRY(class_operand(bytecode));
    lengths = bytecode.second;
    if (!array.is_array()) return state_.reject("Illegal constant pool index in multianewarray instruction");
    if (lengths == 0 || dimensions(array) < static_cast<size_t>(lengths))
      return state_.reject(fmt::format("Illegal dimension in multianewarray instruction: {}", lengths));
  }
  for (; lengths > 0; lengths--) TRY(state_.pop(VType::Integer));
  return state_.push(array);
}

// --- Fields and calls ---

Result<void> InstructionChecker::check_field(const Bytecode& access) {
  TRY(expect_entry(access.operand, {Tag::FieldRef}));
  const VType named = named_class(access);
  if (named.is_array()) {
    return state_.reject(fmt::format("Expecting reference to class in class {} at constant pool index {}",
                                     with_dots(class_.name.text()), access.operand));
  }
  const VType value = VType::of(descriptor_of(access));
  const bool writes = access.op == Op::putstatic || access.op == Op::putfield;
  if (writes) TRY(state_.pop(value));

  // A constructor may set its class's own fields before it has called another constructor.
  const std::span<const VType> stack = state_.frame().stack;
  if (access.op == Op::putfield && !stack.empty() && stack.back() == VType::UninitializedThis &&
      named == state_.own_type() && class_.hierarchy.declares_field(access.operand)) {
    TRY(state_.pop_reference());
  } else if (access.op == Op::putfield) {
    TRY(check_protected(access, TRY(state_.pop(named, "Bad type on operand stack in putfield"))));
  } else if (access.op == Op::getfield) {
    TRY(check_protected(access, TRY(state_.pop(named))));
  }
  return writes ? Result<void>() : state_.push(value);
}

Result<void> InstructionChecker::check_call(const Bytecode& call) {
  TRY(check_call_operands(call));
  const std::string_view name = name_of(call);
  if (name[0] == '<' && (call.op != Op::invokespecial || name != "<init>"))
    return state_.reject("Illegal call to internal method");

  const std::string_view descriptor = descriptor_of(call);
  const char* parameters[kMaxParameterSlots + 1];  // where each starts, and where the last ends
  int count = 0;
  auto parameter = Parameters(descriptor).begin();
  for (; parameter != Parameters::end(); ++parameter) {
    if (count == kMaxParameterSlots) return state_.reject("Too many arguments in method signature");
    parameters[count++] = parameter.rest.data();
  }
  parameters[count] = parameter.rest.data();
  for (; count > 0; count--) TRY(state_.pop(VType::of({parameters[count - 1], parameters[count]})));

  if (has_receiver(call.op)) TRY(name[0] == '<' ? check_constructor_call(call) : check_receiver(call));
  const std::string_view result = parameter.rest.substr(1);
  return result == "V" ? Result<void>() : state_.push(VType::of(result));
}

Result<void> InstructionChecker::check_call_operands(const Bytecode& call) {
  const uint8_t* bytes = &method_.code.code[call.bci];
  if (call.op == Op::invokedynamic) {
    TRY(expect_entry(call.operand, {Tag::InvokeDynamic}));
    return read_u2(bytes + 3) == 0
               ? Result<void>()
               : state_.reject("Third and fourth operand bytes of invokedynamic must be zero");
  }
  if (call.op == Op::invokeinterface) {
    TRY(expect_entry(call.operand, {Tag::InterfaceMethodRef}));
    if (bytes[3] != parameter_slots(descriptor_of(call)) + 1)
      return state_.reject("Inconsistent args count operand in invokeinterface");
    return bytes[4] == 0 ? Result<void>()
                         : state_.reject("Fourth operand byte of invokeinterface must be zero");
  }
  if (call.op == Op::invokevirtual || class_.major_version < class_version::kJava8)
    return expect_entry(call.operand, {Tag::MethodRef});
  return expect_entry(call.operand, {Tag::MethodRef, Tag::InterfaceMethodRef});
}

Result<void> InstructionChecker::check_receiver(const Bytecode& call) {
  const VType named = named_class(call);
  if (call.op == Op::invokespecial) TRY(check_special_class(call, named));
  const VType receiver = TRY(state_.pop(call.op == Op::invokespecial ? state_.own_type() : named));
  const bool clones_array = receiver.is_array() && name_of(call) == "clone";  // public in arrays (JLS 10.7)
  return call.op == Op::invokevirtual && !clones_array ? check_protected(call, receiver) : Result<void>();
}

Result<void> InstructionChecker::check_special_class(const Bytecode& call, VType named) {
  if (named.name() == class_.name || named.name() == class_.super_name ||
      class_.hierarchy.is_direct_superinterface(named.name()))
    return {};
  if (!TRY(state_.own_type().is_assignable_to(named, class_.hierarchy)))
    return state_.reject("Bad invokespecial instruction: current class isn't assignable to reference class.");
  if (constants_.tag(call.operand) == Tag::InterfaceMethodRef)
    return state_.reject(
        java_version < 25
            ? "Bad invokespecial instruction: interface method reference is in an indirect superinterface."
            : "Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.");
  return {};
}

Result<void> InstructionChecker::check_constructor_call(const Bytecode& call) {
  const VType named = named_class(call);
  const VType receiver = TRY(state_.pop_reference());
  if (receiver == VType::UninitializedThis) {
    if (named.name() != class_.name && named.name() != class_.super_name)
      return state_.reject("Bad <init> method call");
    state_.initialize(receiver, state_.own_type());
    return {};
  }
  if (receiver.sort() != VType::Uninitialized)
    return state_.reject_popped("Bad operand type when invoking <init>", receiver, "an uninitialized type");
  if (named != TRY(class_operand(decode(method_.code.code, receiver.new_bci()))))
    return state_.reject("Call to wrong <init> method");
  TRY(check_protected(call, named));
  state_.initialize(receiver, named);
  return {};
}

// A protected member that a class inherits from another package may be used only on its own instances.
Result<void> InstructionChecker::check_protected(const Bytecode& access, VType receiver) {
  if (receiver == state_.own_type() || receiver == VType::Null) return {};
  if (!TRY(class_.hierarchy.is_foreign_protected(named_class(access).name(), access.operand))) return {};
  const bool is_own_instance =
      receiver != object_type() && TRY(receiver.is_assignable_to(state_.own_type(), class_.hierarchy));
  if (is_own_instance) return {};
  return state_.reject_popped(access.op == Op::invokespecial
                                  ? "Bad access to protected <init> method"
                                  : fmt::format("Bad access to protected data in {}", info(access.op).name),
                              receiver, state_.own_type().to_string());
}

// --- The constant pool ---

Result<void> InstructionChecker::expect_entry(int index, std::initializer_list<Tag> tags) {
  for (const Tag tag : tags)
    if (constants_.has(index, tag)) return {};
  const bool is_in_range = index > 0 && index < constants_.size();
  return state_.reject(fmt::format("Illegal {} {} in class {}",
                                   is_in_range ? "type at constant pool entry" : "constant pool index", index,
                                   with_dots(class_.name.text())),
                       fmt::format("Constant pool index {} is invalid", index));
}

Result<VType> InstructionChecker::class_operand(const Bytecode& bytecode) {
  TRY(expect_entry(bytecode.operand, {Tag::Class}));
  return state_.class_type(bytecode.operand);
}

}  // namespace tamp
