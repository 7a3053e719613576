// Templates that read and write array elements.

#include <algorithm>

#include "jit/plan/constant_memory.h"
#include "jit/templates/bytecodes/templates.h"
#include "jit/x64/emit/types.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit::templates {
namespace {

Mem length_at(Reg array) { return x86::dword_ptr(gp64(array), layout::kArrayLength); }

bool is_known_in_bounds(const Value& array, const Value& index) {
  const Facts& facts = *index.facts;
  if (facts.is_index_of(&array)) return true;
  if (!facts.is_non_negative() || !array.facts->non_null) return false;
  if (facts.below != nullptr && same_value(facts.below->length_of, &array)) return true;
  if (!array.is_constant) return false;
  const int64_t length = array.constant_object()->as_array().length;
  return facts.max < length ||
         (facts.below != nullptr && facts.below->is_constant && facts.below->integer() <= length);
}

Mem checked_element(Context& c, Value* array, Value* index, Type type) {
  constexpr uint64_t kLargestFoldedIndex = 1 << 24;
  const bool folds_index = index->is_constant && index->bits < kLargestFoldedIndex;
  const Reg base = c.frame.load(array);
  const asmjit::Operand position = folds_index ? c.frame.operand(index) : c.frame.load_gp(index);
  if (!allows(Optimization::BoundsChecks) || !is_known_in_bounds(*array, *index)) {
    const Label out_of_bounds = c.cold_throw<runtime::index_out_of_bounds>(base, index->location());
    c.null_check_by(array, base, layout::kArrayLength,
                    [&] { c.as.emit(Inst::kIdCmp, length_at(base), position); });
    c.as.jbe(out_of_bounds);  // unsigned: catches negative indices too
    Facts facts = *index->facts;
    facts.add_index_of(array);
    facts.max = std::min<uint32_t>(facts.max, INT32_MAX - 1);
    c.frame.learn(index, facts);
  }
  if (folds_index)
    return x86::ptr(gp64(base), layout::kArrayElements + static_cast<int>(index->bits << size_shift(type)));
  return x86::ptr(gp64(base), position.as<Gp>().r64(), size_shift(type), layout::kArrayElements);
}

bool is_known_to_fit(const Value& array, const Value& element) {
  if (element.is_null()) return true;
  const Class* array_class = array.facts->exact_type();
  return array_class != nullptr && array_class->is_array() &&
         element.facts->known_type().is_instance_of(*array_class->component) == true;
}

void check_array_store(Context& c, Value* array, Value* element) {
  if (is_known_to_fit(*array, *element)) return;
  const Reg base = c.frame.load(array);
  const Reg stored = c.frame.load(element);
  emit::check_array_store(c, base, stored, element->facts->nullness(),
                          c.cold_throw<runtime::unfit_element>(stored));
}

bool may_be_boolean_array(const Value& array) {
  const Class* exact = array.facts->exact_type();
  return exact == nullptr || exact == &primitive_array_class(Type::Boolean);
}

}  // namespace

void array_length(Context& c) {
  static constexpr Facts kLength{.max = INT32_MAX - 1};
  Value* array = c.frame.top();
  if (Object* constant = array->constant_object())
    return c.frame.replace(1, c.frame.int_constant(constant->as_array().length));
  const Reg base = c.frame.load(array);
  const Reg result = c.frame.temporary();
  c.null_check_by(array, base, layout::kArrayLength, [&] { c.as.mov(gp32(result), length_at(base)); });
  c.frame.replace(1, Kind::Int, result, &kLength)->length_of = array;
}

void array_load(Context& c) {
  Value* array = c.frame.top(1);
  Value* index = c.frame.top();
  const Type type = array_access_type(c.bytecode().op);
  const Kind kind = kind_of(type);
  if (array->is_stable_array && !array->is_null() && index->is_constant) {
    if (const auto content =
            constant_element(array->constant_object()->as_array(), static_cast<jint>(index->bits)))
      return c.frame.replace(2, c.frame.constant(kind, content->bits));
  }
  const Mem element = checked_element(c, array, index, type);
  const Reg result = c.frame.temporary(kind);
  emit::load(c.as, type, result, element);
  c.frame.replace(2, kind, result, facts_of(type));
}

void array_store(Context& c) {
  Value* array = c.frame.top(2);
  Value* content = c.frame.top();
  const Type type = array_access_type(c.bytecode().op);
  const Mem element = checked_element(c, array, c.frame.top(1), type);
  if (type == Type::Reference) check_array_store(c, array, content);
  store_value(c, type, element, content, emit::StoreInto::FieldOrElement);
  if (type == Type::Byte && content->facts->max > 1 && may_be_boolean_array(*array))
    emit::trim_if_boolean_array(c.as, static_cast<Reg>(element.baseId()), element);
  c.frame.pop(3);
}

}  // namespace tamp::jit::templates
