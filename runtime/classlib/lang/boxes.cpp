// Boxing, unboxing and widening of primitive values (JLS 5.1).
#include "runtime/classlib/lang/boxes.h"

#include "runtime/base/check.h"
#include "runtime/classlib/known.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace {

struct Box {
  Type type;
  KnownClass wrapper;
  std::string_view widens_to;  // descriptor letters
};

constinit Box boxes[] = {
    {Type::Int, {"java/lang/Integer"}, "JFD"},  {Type::Long, {"java/lang/Long"}, "FD"},
    {Type::Boolean, {"java/lang/Boolean"}, ""}, {Type::Double, {"java/lang/Double"}, ""},
    {Type::Float, {"java/lang/Float"}, "D"},    {Type::Char, {"java/lang/Character"}, "IJFD"},
    {Type::Byte, {"java/lang/Byte"}, "SIJFD"},  {Type::Short, {"java/lang/Short"}, "IJFD"},
};

const Box& box_for(Type type) {
  for (const Box& candidate : boxes) {
    if (candidate.type == type) return candidate;
  }
  UNREACHABLE();
}

constexpr size_t kValueOffset = layout::kFirstField;  // a box has one instance field

template <typename From>
Slot convert(From value, Type to) {
  if (to == Type::Long) return Slot::of(static_cast<jlong>(value));
  if (to == Type::Float) return Slot::of(static_cast<jfloat>(value));
  if (to == Type::Double) return Slot::of(static_cast<jdouble>(value));
  return Slot::of(value);
}

}  // namespace

Result<Object*> box(Thread& thread, Type type, Slot value) {
  if (type == Type::Void) return nullptr;
  if (type == Type::Reference) return value.as<Object*>();
  Object* boxed = TRY(box_for(type).wrapper.allocate(thread));
  value.store(type, *boxed, kValueOffset);
  return boxed;
}

Slot unbox(Type type, Object* boxed) {
  return type == Type::Reference ? Slot::of(boxed) : Slot::load(type, *boxed, kValueOffset);
}

Result<Slot> widen(Thread& thread, Slot value, Type from, Type to) {
  if (from == to) return value;
  if (box_for(from).widens_to.find(static_cast<char>(to)) == std::string_view::npos)
    return throw_argument_mismatch(thread);
  if (from == Type::Long) return convert(value.as<jlong>(), to);
  if (from == Type::Float) return convert(value.as<jfloat>(), to);
  return convert(value.as<jint>(), to);
}

Result<Slot> unbox_widening(Thread& thread, Object* boxed, Type to) {
  if (!boxed) return thread.raise(JavaError::IllegalArgument);
  for (const Box& candidate : boxes) {
    if (candidate.wrapper.is(boxed->type()))
      return widen(thread, unbox(candidate.type, boxed), candidate.type, to);
  }
  return throw_argument_mismatch(thread);
}

Thrown throw_argument_mismatch(Thread& thread) {
  return thread.raise(JavaError::IllegalArgument, "argument type mismatch");
}

}  // namespace tamp
