// The natives of jdk.internal.reflect.ConstantPool, through which the library decodes annotations. The object
// that stands for a pool is its class.
#include "runtime/meta/constant_pool.h"

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/reflect/members.h"
#include "runtime/classlib/values.h"
#include "runtime/meta/lookup.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {
namespace {

constexpr KnownClass kPool = {"jdk/internal/reflect/ConstantPool"};
constexpr KnownField<Object*> kOwner = {kPool, "constantPoolOop"};

Result<Object*> pool_of(Thread& thread, Class& type) {
  if (!type.constants) return nullptr;
  Object* pool = TRY(kPool.allocate(thread));
  kOwner(*pool) = type.mirror;
  return pool;
}

const ConstantPool& constants_of(Object& owner) {
  const Class& type = class_of_mirror(owner);
  return type.annotation_constants != nullptr ? *type.annotation_constants : *type.constants;
}

// The pool, if the entry has one of the tags. No tags allow any.
template <Tag... Allowed>
Result<const ConstantPool*> checked(Thread& thread, Object& owner, jint index) {
  const ConstantPool* pool = &constants_of(owner);
  if (index <= 0 || index >= pool->size()) {
    return thread.raise(JavaError::IllegalArgument, "Constant pool index out of bounds");
  }
  if (sizeof...(Allowed) > 0 && ((pool->tag(index) != Allowed) && ...)) {
    return thread.raise(JavaError::IllegalArgument, "Wrong type at constant pool index");
  }
  return pool;
}
constexpr auto checked_member = checked<Tag::FieldRef, Tag::MethodRef, Tag::InterfaceMethodRef>;

jint size(Object& /*self*/, Object& owner) { return constants_of(owner).size(); }

Result<jbyte> tag_at(Thread& thread, Object& /*self*/, Object& owner, jint index) {
  return static_cast<jbyte>(TRY(checked<>(thread, owner, index))->tag(index));
}

template <typename T, Tag Wanted>
Result<T> number_at(Thread& thread, Object& /*self*/, Object& owner, jint index) {
  return TRY(checked<Wanted>(thread, owner, index))->number(index).template as<T>();
}

Result<Object*> utf8_at(Thread& thread, Object& /*self*/, Object& owner, jint index) {
  return string_of(thread, TRY(checked<Tag::Utf8>(thread, owner, index))->utf8(index));
}

Result<Object*> string_at(Thread& thread, Object& /*self*/, Object& owner, jint index) {
  const ConstantPool& pool = *TRY(checked<Tag::String>(thread, owner, index));
  return string_of(thread, pool.utf8(pool.text_index(index)));
}

template <bool Loads>
Result<Class*> class_at(Thread& thread, Object& /*self*/, Object& owner, jint index) {
  const ConstantPool& pool = *TRY(checked<Tag::Class>(thread, owner, index));
  Class& type = class_of_mirror(owner);
  return Loads ? resolve_class(thread, type, index) : find_loaded_class(*type.loader, pool.class_name(index));
}

template <bool Loads>
Result<Object*> method_at(Thread& thread, Object& self, Object& owner, jint index) {
  const ConstantPool& pool = *TRY(checked<Tag::MethodRef, Tag::InterfaceMethodRef>(thread, owner, index));
  const Class* named = TRY(class_at<Loads>(thread, self, owner, pool.member_class_index(index)));
  if (!named) return nullptr;
  const Method* method = lookup_method(*named, pool.member_name(index), pool.member_descriptor(index));
  if (!method) return thread.raise(JavaError::NoSuchMethod, pool.member_name(index).text());
  return reflect_method(thread, *method);
}

template <bool Loads>
Result<Object*> field_at(Thread& thread, Object& self, Object& owner, jint index) {
  const ConstantPool& pool = *TRY(checked<Tag::FieldRef>(thread, owner, index));
  const Class* named = TRY(class_at<Loads>(thread, self, owner, pool.member_class_index(index)));
  if (!named) return nullptr;
  const Field* field = lookup_field(*named, pool.member_name(index), pool.member_descriptor(index));
  if (!field) return thread.raise(JavaError::NoSuchField, pool.member_name(index).text());
  return reflect_field(thread, *field);
}

Result<jint> class_index_at(Thread& thread, Object& /*self*/, Object& owner, jint index) {
  return TRY(checked_member(thread, owner, index))->member_class_index(index);
}

Result<jint> name_and_type_index_at(Thread& thread, Object& /*self*/, Object& owner, jint index) {
  constexpr auto check = checked<Tag::FieldRef, Tag::MethodRef, Tag::InterfaceMethodRef, Tag::InvokeDynamic>;
  return TRY(check(thread, owner, index))->name_and_type_index(index);
}

Result<Array*> member_texts_at(Thread& thread, Object& /*self*/, Object& owner, jint index) {
  const ConstantPool& pool = *TRY(checked_member(thread, owner, index));
  const std::string_view texts[] = {pool.class_text(pool.member_class_index(index)),
                                    pool.member_name(index).text(), pool.member_descriptor(index).text()};
  return new_string_array(thread, texts);
}

Result<Array*> name_and_type_texts_at(Thread& thread, Object& /*self*/, Object& owner, jint index) {
  const ConstantPool& pool = *TRY(checked<Tag::NameAndType>(thread, owner, index));
  const std::string_view texts[] = {pool.text(pool.text_index(index)),
                                    pool.text(pool.descriptor_index(index))};
  return new_string_array(thread, texts);
}

constexpr Binding kTable[] = {
    in_class(known::kClass.name),
    bind_instance<"getConstantPool", "()Ljdk/internal/reflect/ConstantPool;", pool_of>(),
    in_class(kPool.name),
    bind_instance<"getSize0", "(Ljava/lang/Object;)I", size>(),
    bind_instance<"getTagAt0", "(Ljava/lang/Object;I)B", tag_at>(),
    bind_instance<"getIntAt0", "(Ljava/lang/Object;I)I", number_at<jint, Tag::Integer>>(),
    bind_instance<"getLongAt0", "(Ljava/lang/Object;I)J", number_at<jlong, Tag::Long>>(),
    bind_instance<"getFloatAt0", "(Ljava/lang/Object;I)F", number_at<jfloat, Tag::Float>>(),
    bind_instance<"getDoubleAt0", "(Ljava/lang/Object;I)D", number_at<jdouble, Tag::Double>>(),
    bind_instance<"getUTF8At0", "(Ljava/lang/Object;I)Ljava/lang/String;", utf8_at>(),
    bind_instance<"getStringAt0", "(Ljava/lang/Object;I)Ljava/lang/String;", string_at>(),
    bind_instance<"getClassAt0", "(Ljava/lang/Object;I)Ljava/lang/Class;", class_at<true>>(),
    bind_instance<"getClassAtIfLoaded0", "(Ljava/lang/Object;I)Ljava/lang/Class;", class_at<false>>(),
    bind_instance<"getMethodAt0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Member;", method_at<true>>(),
    bind_instance<"getMethodAtIfLoaded0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Member;",
                  method_at<false>>(),
    bind_instance<"getFieldAt0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Field;", field_at<true>>(),
    bind_instance<"getFieldAtIfLoaded0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Field;", field_at<false>>(),
    bind_instance<"getClassRefIndexAt0", "(Ljava/lang/Object;I)I", class_index_at>(),
    bind_instance<"getNameAndTypeRefIndexAt0", "(Ljava/lang/Object;I)I", name_and_type_index_at>(),
    bind_instance<"getMemberRefInfoAt0", "(Ljava/lang/Object;I)[Ljava/lang/String;", member_texts_at>(),
    bind_instance<"getNameAndTypeRefInfoAt0", "(Ljava/lang/Object;I)[Ljava/lang/String;",
                  name_and_type_texts_at>(),
};

}  // namespace

extern constexpr Bindings kConstantPoolBindings = kTable;

}  // namespace tamp
