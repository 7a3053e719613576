#include "jit/optimizer/builder/intrinsics.h"

#include "jit/optimizer/builder/accesses.h"
#include "jit/optimizer/builder/checks.h"
#include "jit/optimizer/builder/exceptions.h"
#include "jit/optimizer/builder/fast_paths.h"
#include "jit/optimizer/builder/vector_api.h"
#include "jit/plan/callees.h"
#include "jit/x64/assembler.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit::optimizer {
namespace {

using Arguments = std::span<Node* const>;

// --- Objects ---

bool names_array_class(const Scope& scope) {
  const ConstantPool& pool = scope.method.constants();
  return scope.bytecode.op == Op::invokevirtual &&
         pool.class_name(pool.member_class_index(scope.bytecode.operand)).text().front() == '[';
}

Node* clone(Parser& p, Node* original) {
  Class* type = original->facts.type;
  if (original->facts.is_exact && type->is_array()) {
    Node* const inputs[] = {original, length_of(p, original)};
    return add_allocation(p,
                          {.op = Opcode::CloneArray,
                           .kind = Kind::Reference,
                           .bits = bits_of(type),
                           .facts = Facts::exactly(*type)},
                          inputs);
  }
  if (!(type != nullptr && is_cloneable(*type)) && !names_array_class(*p.scope)) return nullptr;
  const Node model{.op = Opcode::CallRuntime,
                   .kind = Kind::Reference,
                   .bits = static_cast<uint64_t>(Service::Copy),
                   .facts = original->facts};
  return add_call(p, model, {&original, 1});
}

// `valueOf` reads its cache from a static field, and what it allocates otherwise has one member.
Node* box(Parser& p, const Method& value_of, Node* value) {
  for (int bci = 0; bci < std::ssize(value_of.code); bci = decode(value_of.code, bci).next_bci) {
    const Bytecode bytecode = decode(value_of.code, bci);
    const Field* field = bytecode.op == Op::getstatic ? resolved_field(value_of, bytecode) : nullptr;
    if (field == nullptr || field->type != Type::Reference || !field->holder->is_initialized()) continue;
    Layout layout = p.graph.instance_layout(*value_of.holder);
    const Layout::Member& content = layout.members.front();
    layout.cached_boxes = &p.object(HeapRef(*field->holder->mirror, field->offset))->object().as_array();
    layout.lowest_cached =
        Slot::load(content.type, *element(*layout.cached_boxes, 0), content.offset).as<jint>();
    const Node model{.op = Opcode::New,
                     .kind = Kind::Reference,
                     .bits = bits_of(arena().create(layout)),
                     .facts = Facts::exactly(*layout.type)};
    return add_allocation(p, model, {&value, 1});
  }
  return nullptr;
}

// Guesses that a mutable call site keeps its target, which is then a constant, and can be inlined.
Node* call_site_target(Parser& p, const Method& getter, Node* site) {
  const Field* field = steady_call_site_field(getter, p.graph.method);
  if (field == nullptr || !site->is_constant()) return nullptr;
  Node* target = p.object(HeapRef(site->object(), field->offset));
  p.guard({kEqual, load_field(p, site, *field), target}, ExitReason::NewTarget);
  return target;
}

// checkIndex(index, length, formatter): the interpreter does the throwing.
Node* check_index(Parser& p, Node* index, Node* length) {
  if (!may_guess(p)) return nullptr;
  p.guard({kNotLess, length, p.integer(0)}, ExitReason::OutOfBounds);
  p.guard({kBelow, index, length}, ExitReason::OutOfBounds);
  return index;
}

// The counters say how often the result has been false, and how often true. The interpreter goes on counting.
Node* profile_boolean(Parser& p, Node* result, const Node* counters) {
  if (!counters->is_constant() || counters->is_zero()) return nullptr;
  const std::span<const jint> counts = counters->object().as_array().elements<jint>();
  const jint falses = counts[0], trues = counts[1];
  if (p.allows(Optimization::Speculation) && (falses == 0) != (trues == 0)) {
    p.guard({trues == 0 ? kEqual : kNotEqual, result, p.integer(0)}, ExitReason::Unreached);
    return p.integer(trues == 0 ? 0 : 1);
  }
  p.hints.expect_outcome(
      result, (static_cast<float>(trues) + 1) / (static_cast<float>(falses) + static_cast<float>(trues) + 2));
  return result;
}

// A char in a byte[], at an index that the caller has checked.
Node* utf16_access(Builder& b, Arguments arguments) {
  Node* index = b.add(Opcode::Convert, Kind::Long, {arguments[1]});
  Node* offset = b.add(Opcode::Add, Kind::Long,
                       {b.add(Opcode::ShiftLeft, Kind::Long, {index, b.integer(1)}),
                        b.graph.integer(Kind::Long, layout::kArrayElements)});
  if (arguments.size() > 2)
    return b.add({.op = Opcode::StoreRaw, .type = Type::Char}, {arguments[0], offset, arguments[2]});
  return b.add({.op = Opcode::LoadRaw, .kind = Kind::Int, .type = Type::Char, .facts = Facts::of(Type::Char)},
               {arguments[0], offset});
}

// --- Arithmetic ---

// The shortcut gives the same for a square.
Node* power(Builder& b, Node* base, const Node* exponent) {
  const bool is_square = exponent->is_constant() && Slot{exponent->bits}.as<jdouble>() == 2;
  return is_square ? b.add(Opcode::Multiply, Kind::Double, {base, base}) : nullptr;
}

// The bytecode divides to check a product of large factors. The interpreter does the throwing.
Node* multiply_exact(Parser& p, Node* left, Node* right) {
  if (!may_guess(p)) return nullptr;
  Node* product = p.add(Opcode::Multiply, Kind::Long, {left, right});
  Node* signs = p.add(Opcode::ShiftRight, Kind::Long, {product, p.integer(INT64_WIDTH - 1)});
  p.guard({kEqual, p.add(Opcode::MultiplyHigh, Kind::Long, {left, right}), signs}, ExitReason::OutOfBounds);
  return product;
}

// --- Classes. Most of these need the Class to be a constant, as it is in a method handle or a VarHandle ---

Node* load_raw(Builder& b, Type type, Node* base, Node* offset) {
  return b.add({.op = Opcode::LoadRaw, .kind = kind_of(type), .type = type, .facts = Facts::of(type)},
               {base, offset});
}

Node* load_member(Builder& b, Node* object, Type type, size_t offset) {
  return load_raw(b, type, object, b.graph.integer(Kind::Long, static_cast<jlong>(offset)));
}

// From the address of a Class, as a long.
Node* load_metadata(Builder& b, Node* address, Type type, size_t offset) {
  return load_raw(
      b, type, b.graph.null(),
      b.add(Opcode::Add, Kind::Long, {address, b.graph.integer(Kind::Long, static_cast<jlong>(offset))}));
}

Condition differs_from(Builder& b, Node* address, size_t offset, Type type) {
  static_assert(sizeof(Type) == sizeof(jbyte));
  return {kNotEqual, load_metadata(b, address, Type::Byte, offset), b.integer(static_cast<jint>(type))};
}

// The interpreter does the throwing.
Node* array_length(Parser& p, Node* object) {
  if (!may_guess(p)) return nullptr;
  object = p.refine(object, p.guard({kNotEqual, object, p.graph.null()}, ExitReason::NullCheck),
                    {.non_null = true});
  if (object->facts.type != nullptr && object->facts.type->is_array()) return length_of(p, object);
  Node* address = p.add(Opcode::Convert, Kind::Long, {load_member(p, object, Type::Int, layout::kClass)});
  p.guard(differs_from(p, address, offsetof(Class, element_type), Type::Void), ExitReason::CastCheck);
  return load_member(p, object, Type::Int, layout::kArrayLength);
}

Class* constant_class(const Node* mirror) {
  const bool is_class = mirror->is_constant() && mirror->facts.type == library_layout.class_class;
  return is_class ? &class_of_mirror(mirror->object()) : nullptr;
}

Node* class_trait(Parser& p, Intrinsic which, Node* mirror) {
  if (const Class* type = constant_class(mirror)) {
    const bool has_trait = which == Intrinsic::IsArray       ? type->is_array()
                           : which == Intrinsic::IsPrimitive ? type->is_primitive()
                                                             : type->is_interface();
    return p.integer(has_trait ? 1 : 0);
  }
  Node* address = load_member(p, mirror, Type::Long, library_layout.mirror_class);
  if (which == Intrinsic::IsArray)
    return p.truth_of(differs_from(p, address, offsetof(Class, element_type), Type::Void));
  if (which == Intrinsic::IsPrimitive)
    return p.truth_of(differs_from(p, address, offsetof(Class, type), Type::Reference));
  Node* flags = load_metadata(p, address, Type::Char, offsetof(Class, flags));
  return p.truth_of(
      {kNotEqual, p.add(Opcode::And, Kind::Int, {flags, p.integer(AccessFlags::kInterface)}), p.integer(0)});
}

Node* class_intrinsic(Parser& p, Intrinsic which, Arguments arguments) {
  Class* type = constant_class(which == Intrinsic::AllocateInstance ? arguments[1] : arguments[0]);
  if (type == nullptr) return nullptr;
  const auto answer = [&](bool truth) { return p.integer(truth ? 1 : 0); };
  switch (which) {
    case Intrinsic::IsAssignableFrom: {
      const Class* other = constant_class(arguments[1]);
      if (other == nullptr) return nullptr;
      return answer(type->is_primitive() || other->is_primitive() ? type == other
                                                                  : other->is_subtype_of(*type));
    }
    case Intrinsic::IsInstance:
      return type->is_primitive() ? answer(false)
                                  : p.truth_of(p.about_class(Relation::IsInstance, arguments[1], *type));
    case Intrinsic::NewArray:
      return type->array_class != nullptr && !p.scope->has(Note::Threw)
                 ? new_array(p, *type->array_class, arguments[1])
                 : nullptr;
    default: {
      const bool is_plain =
          type->allocates_plainly && type->is_initialized() && !type->is_array() && !type->is_primitive();
      return is_plain ? new_object(p, *type) : nullptr;
    }
  }
}

// --- Unsafe. Each access takes the Unsafe itself, an object or null, an offset, and then its values ---

Node* unsafe_access(Builder& b, Opcode op, const Method& callee, Arguments arguments) {
  Type type = callee.return_type;
  if (op != Opcode::LoadRaw) {
    for (const std::string_view parameter : Parameters(callee.descriptor.text()))
      type = type_of(parameter.front());
  }
  return b.add(
      {.op = op, .kind = kind_of(callee.return_type), .type = type, .facts = Facts::of(callee.return_type)},
      arguments.subspan(1));
}

Node* followed_by(Builder& b, Node* access, Opcode fence) {
  b.add({.op = fence});
  return access;
}

}  // namespace

Node* build_intrinsic(Parser& p, Method& callee, Arguments arguments) {
  // Inlined, its empty body would keep nothing alive.
  if (!p.allows(Optimization::Intrinsics) && callee.intrinsic != Intrinsic::ReachabilityFence) return nullptr;
  const auto node = [&](Opcode op) {
    return p.add({.op = op, .kind = kind_of(callee.return_type)}, arguments);
  };
  const auto node_if = [&](bool has_instruction, Opcode op) { return has_instruction ? node(op) : nullptr; };
  const auto unsafe = [&](Opcode op) { return unsafe_access(p, op, callee, arguments); };
  using enum Intrinsic;
  switch (callee.intrinsic) {
    case None:
    case InvokeBasic:
    case LinkToStatic:
    case LinkToSpecial:
    case LinkToVirtual:
    case LinkToInterface:
    case LinkToNative: return nullptr;

    case GetClass: return node(Opcode::GetClass);
    case IdentityHash: return node(Opcode::IdentityHash);
    case CurrentThread: return p.graph.method.changes_current_thread ? nullptr : node(Opcode::CurrentThread);
    case ReachabilityFence: return node(Opcode::KeepAlive);
    case RefersTo: {
      const Field& referent = *callee.holder->find_field(Symbol::intern("referent"));
      return p.truth_of({kEqual, load_field(p, arguments[0], referent), arguments[1]});
    }
    case SpinWait: return node(Opcode::SpinWait);
    case BytesEqual: return node(Opcode::BytesEqual);
    case IsCompileConstant: return p.integer(arguments[0]->is_constant() ? 1 : 0);
    case CallSiteTarget: return call_site_target(p, callee, arguments[0]);
    case CallerClass: {
      const Class* caller =
          inlined_caller(p.scope->method, p.scope->caller != nullptr ? &p.scope->caller->method : nullptr);
      return caller != nullptr ? p.object(caller->mirror) : nullptr;
    }
    case CheckIndex: return check_index(p, arguments[0], arguments[1]);
    case Clone: return clone(p, arguments[0]);
    case VectorOperation: return build_vector_operation(p, callee, arguments);
    case Box: return box(p, callee, arguments[0]);
    case ProfileBoolean: return profile_boolean(p, arguments[0], arguments[1]);
    case GetArrayLength: return array_length(p, arguments[0]);
    case FillInStackTrace: return nullptr;  // see passes/unread_traces.cpp
    case NewStringBuilder: return nullptr;  // see string_builders.h
    case StartsWith:
    case MatchesIgnoringCase:
    case LongMagnitude:
    case GetModifiers: return nullptr;  // see try_fast_path
    case GetUtf16Char:
    case PutUtf16Char: return utf16_access(p, arguments);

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
    case GetSuperclass: return build_fast_path(p, callee, arguments);

    case AllocateInstance: return class_intrinsic(p, callee.intrinsic, arguments);
    case IsArray:
    case IsPrimitive:
    case IsInterface: return class_trait(p, callee.intrinsic, arguments[0]);
    case IsInstance:
    case IsAssignableFrom:
    case NewArray: {
      Node* result = class_intrinsic(p, callee.intrinsic, arguments);
      return result != nullptr ? result : build_fast_path(p, callee, arguments);
    }

    case Abs: return node(Opcode::Abs);
    case Min: return node(Opcode::Min);
    case Max: return node(Opcode::Max);
    case SquareRoot: return node(Opcode::SquareRoot);
    case Floor: return node_if(cpu().hasSSE4_1(), Opcode::Floor);
    case Ceiling: return node_if(cpu().hasSSE4_1(), Opcode::Ceiling);
    case RoundToEven: return node_if(cpu().hasSSE4_1(), Opcode::RoundToEven);
    case FusedMultiplyAdd: return node_if(cpu().hasFMA(), Opcode::FusedMultiplyAdd);
    case RawBits: return node(Opcode::RawBits);
    case MultiplyHigh: return node(Opcode::MultiplyHigh);
    case MultiplyExact: return multiply_exact(p, arguments[0], arguments[1]);
    case CompareIntegers: return node(Opcode::Compare);
    case Power: return power(p, arguments[0], arguments[1]);
    case BitCount: return node_if(cpu().hasPOPCNT(), Opcode::BitCount);
    case LeadingZeros: return node_if(cpu().hasLZCNT(), Opcode::LeadingZeros);
    case TrailingZeros: return node_if(cpu().hasBMI(), Opcode::TrailingZeros);
    case CompressBits: return node_if(cpu().hasBMI2(), Opcode::CompressBits);
    case ExpandBits: return node_if(cpu().hasBMI2(), Opcode::ExpandBits);
    case ToHalf:
      return cpu().hasF16C()
                 ? p.add({.op = Opcode::ToHalf, .kind = Kind::Int, .facts = Facts::of(Type::Short)},
                         arguments)
                 : nullptr;
    case FromHalf: return node_if(cpu().hasF16C(), Opcode::FromHalf);
    case ReverseBytes: return node(Opcode::ReverseBytes);
    case ReverseTwoBytes: {
      const Opcode shift = callee.return_type == Type::Char ? Opcode::ShiftRightUnsigned : Opcode::ShiftRight;
      return p.add(shift, Kind::Int, {node(Opcode::ReverseBytes), p.integer(INT16_WIDTH)});
    }
    case RotateLeft: return node(Opcode::RotateLeft);
    case RotateRight:
      return p.add(Opcode::RotateLeft, arguments[0]->kind,
                   {arguments[0], p.add(Opcode::Negate, Kind::Int, {arguments[1]})});

    case UnsafeGet: return unsafe(Opcode::LoadRaw);
    case UnsafeGetVolatile: return followed_by(p, unsafe(Opcode::LoadRaw), Opcode::OrderingFence);
    case UnsafePut: return unsafe(Opcode::StoreRaw);
    case UnsafePutVolatile: return followed_by(p, unsafe(Opcode::StoreRaw), Opcode::FullFence);
    case UnsafeCompareAndSet: return unsafe(Opcode::CompareAndSet);
    case UnsafeCompareAndExchange: return unsafe(Opcode::CompareAndExchange);
    case UnsafeGetAndAdd: return unsafe(Opcode::GetAndAdd);
    case UnsafeGetAndSet: return unsafe(Opcode::GetAndSet);
    case OrderingFence: return p.add({.op = Opcode::OrderingFence});
    case FullFence: return p.add({.op = Opcode::FullFence});
  }
  return nullptr;
}

}  // namespace tamp::jit::optimizer
