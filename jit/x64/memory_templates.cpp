// Templates that read and write fields and array elements.
//
// x86 keeps loads in order and stores in order, so the memory model needs just two things here: a volatile
// read forgets the known loads, and a volatile write is followed by a fence.

#include "jit/x64/method_compiler.h"
#include "runtime/base/arithmetic.h"
#include "runtime/heap/weak_references.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/field.h"
#include "runtime/object/object.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit {
namespace {

// The collector clears a referent behind the program's back.
bool may_remember(const Field& field) {
  return !field.flags.is_volatile() &&
         !(field.holder == reference_layout.holder && field.offset == reference_layout.referent);
}

bool is_known_in_bounds(const Value& array, const Value& index) {
  const Facts& facts = *index.facts;
  if (facts.is_index_of(&array)) return true;
  if (!facts.is_non_negative() || !array.facts->non_null) return false;
  if (facts.below != nullptr && same_value(facts.below->length_of, &array)) return true;
  if (!array.is_constant) return false;
  const int64_t length = array.object().as_array().length;
  return facts.max < length ||
         (facts.below != nullptr && facts.below->is_constant && facts.below->integer() <= length);
}

}  // namespace

void MethodCompiler::load_as(Type type, Reg to, Mem from) {
  from.setSize(size_of(type));
  switch (type) {
    case Type::Boolean:
    case Type::Char: as_.movzx(gp32(to), from); break;
    case Type::Byte:
    case Type::Short: as_.movsx(gp32(to), from); break;
    case Type::Int: as_.mov(gp32(to), from); break;
    case Type::Float: as_.movss(xmm(to), from); break;
    case Type::Reference: load_reference(as_, gp64(to), from); break;
    default: as_.load(to, from);
  }
}

// The operand that `store_as` needs. The caller has narrowed a boolean. A reference may be in the scratch
// register.
asmjit::Operand MethodCompiler::storable(Type type, Value* value) {
  if (type == Type::Reference) {
    if (value->is_constant) return encoded_reference(as_, Slot{value->bits}.as<Object*>());
    return encoded_reference(as_, frame_.load_gp(value));
  }
  if (value->is_constant && (size_of(type) < 8 || value->bits <= INT32_MAX)) {
    return Imm(java::narrow(static_cast<jint>(value->bits), type == Type::Char ? Type::Short : type));
  }
  const Reg reg = frame_.load(value);
  if (is_xmm(reg)) return xmm(reg);
  if (size_of(type) < 4) return size_of(type) == 1 ? Gp(gp32(reg).r8()) : Gp(gp32(reg).r16());
  return gp(reg, value->kind);
}

void MethodCompiler::store_as(Type type, Mem to, const asmjit::Operand& value) {
  to.setSize(size_of(type));
  const InstId floating_store = type == Type::Float ? Inst::kIdMovss : Inst::kIdMovsd;
  as_.emit(x86::Reg::isXmm(value) ? floating_store : InstId{Inst::kIdMov}, to, value);
}

// It comes before the store, and checks the holder for null. A constant stays where it is and alive until it
// is old, so storing one needs no barrier. The holder is the base of `place`; `holder` is null if it needs no
// check.
void MethodCompiler::write_barrier(Value* holder, const Mem& place, const Value* content,
                                   bool may_have_cards) {
  if (content->is_constant) return;
  const Gp base = gp64(place.baseId());
  const Label is_watched = as_.new_label();
  const Label done = as_.new_label();
  if (holder != nullptr) null_check_by_next_access(holder, static_cast<Reg>(base.id()), layout::kLock);
  jump_if_watched(as_, base, is_watched);
  as_.bind(done);
  const ColdPath cold(as_, is_watched);
  if (may_have_cards) jump_if_card_is_dirty(as_, base, place, done);
  as_.lea(kScratch, place);
  call_runtime<runtime::remember_store>(base, kScratch);
  as_.jmp(done);
}

// Quicker than mfence. The word is below the stack pointer, so nothing in the frame waits for it.
void MethodCompiler::full_fence() {
  constexpr int kUnusedStack = -64;
  as_.lock().add(x86::dword_ptr(x86::rsp, kUnusedStack), 0);
}

// --- Fields ---

void MethodCompiler::field_instruction() {
  const Field* field = resolved_field(scope_->method, bytecode());
  if (field == nullptr) return unresolved_instruction();
  if (field->flags.is_static()) ensure_initialized(*field->holder);
  if (bytecode().op == Op::getfield || bytecode().op == Op::getstatic)
    get_field(*field);
  else
    put_field(*field);
}

// The access must be the next instruction. `object` is null for a static field.
Mem MethodCompiler::field_address(const Field& field, Value* object) {
  if (object == nullptr) {
    as_.mov(kScratch, field.holder->mirror);
    return x86::ptr(kScratch, static_cast<int32_t>(field.offset));
  }
  const Reg base = frame_.load(object);
  null_check_by_next_access(object, base, field.offset);
  return x86::ptr(gp64(base), static_cast<int32_t>(field.offset));
}

// What the field will always hold, or null.
Value* MethodCompiler::constant_content(const Field& field, const Value* object) {
  if (!(field.is_trusted_final || field.is_stable) || !allows(Optimization::ConstantFields)) return nullptr;
  if (object != nullptr ? !object->is_constant || object->is_null() : !field.holder->is_initialized())
    return nullptr;
  Object& owner = object != nullptr ? object->object() : *field.holder->mirror;
  const Slot content = Slot::load(field.type, owner, field.offset);
  if (content.bits == 0 && !field.is_trusted_final) return nullptr;
  Value* constant = frame_.constant(kind_of(field.type), content.bits);
  constant->is_stable_array = field.is_stable && field.descriptor.text().front() == '[';
  return constant;
}

// Loading into the register of a base that is not needed again keeps a walk along a list in one register.
Reg MethodCompiler::result_register(Kind kind, Value* base) {
  if (base == nullptr) return frame_.temporary(kind);
  const Reg reg = frame_.load(base);
  const bool reuses = base->holders == 1 && !base->is_constant && registers_for(kind) == kGeneralRegisters;
  return reuses ? reg : frame_.temporary(kind);
}

void MethodCompiler::remember_field(const Field& field, Value* object, Value* content) {
  if (may_remember(field)) frame_.remember({object, nullptr, Address::family_of(field)}, content);
}

void MethodCompiler::get_field(const Field& field) {
  const int operands = field.flags.is_static() ? 0 : 1;
  Value* object = operands == 1 ? frame_.top() : nullptr;
  if (object != nullptr && object->is_unallocated())
    return frame_.replace(1, frame_.at(frame_.field_slot(object, field)));
  if (Value* constant = constant_content(field, object)) return frame_.replace(operands, constant);
  if (Value* known = frame_.known_content({object, nullptr, Address::family_of(field)}))
    return frame_.replace(operands, known);

  const Kind kind = kind_of(field.type);
  const Reg result = result_register(kind, object);
  load_as(field.type, result, field_address(field, object));
  remember_field(field, object, frame_.replace(operands, kind, result, facts_of(field.descriptor.text())));
  if (field.flags.is_volatile()) frame_.clobber_all();
}

void MethodCompiler::put_reference_field(const Field& field, Value* holder, Value* content) {
  if (!content->is_constant) frame_.load(content);
  const Reg base = frame_.load(holder);
  const Mem place = x86::ptr(gp64(base), static_cast<int32_t>(field.offset));
  write_barrier(holder, place, content, /*may_have_cards=*/false);
  const asmjit::Operand source = storable(Type::Reference, content);
  null_check_by_next_access(holder, base, field.offset);
  store_as(Type::Reference, place, source);
}

void MethodCompiler::put_field(const Field& field) {
  if (kind_of(field.type) == Kind::Int) narrow(field.type);
  Value* content = frame_.top();
  Value* object = field.flags.is_static() ? nullptr : frame_.top(1);
  if (object != nullptr && object->is_unallocated() && !frame_.leads_to(content, object)) {
    frame_.set_field(frame_.field_slot(object, field), content);
    return frame_.pop(2);
  }

  escape(content);
  if (field.type == Type::Reference) {
    put_reference_field(field, object != nullptr ? object : object_constant(field.holder->mirror), content);
  } else {
    const asmjit::Operand source = storable(field.type, content);
    store_as(field.type, field_address(field, object), source);
  }
  frame_.clobber(Address::family_of(field));
  remember_field(field, object, content);
  if (field.flags.is_volatile()) {
    full_fence();
    frame_.clobber_all();
  }
  frame_.pop(object != nullptr ? 2 : 1);
}

// --- Arrays ---

void MethodCompiler::array_length() {
  static constexpr Facts kLength{.max = INT32_MAX - 1};
  Value* array = frame_.top();
  if (array->is_constant && !array->is_null()) {
    return frame_.replace(1, frame_.int_constant(array->object().as_array().length));
  }
  const Address address{array, nullptr, Address::kArrayLength};
  if (Value* known = frame_.known_content(address)) return frame_.replace(1, known);
  const Reg base = frame_.load(array);
  const Reg result = frame_.temporary();
  null_check_by_next_access(array, base, layout::kArrayLength);
  as_.mov(gp32(result), x86::ptr(gp64(base), layout::kArrayLength));
  Value* length = frame_.replace(1, Kind::Int, result, &kLength);
  length->length_of = array;
  frame_.remember(address, length);
}

Mem MethodCompiler::checked_element(Value* array, Value* index, Type type) {
  constexpr float kAlmostAll = 0.99999F;  // frequencies are rounded
  constexpr uint64_t kLargestFoldedIndex = 1 << 24;
  const bool folds_index = index->is_constant && index->bits < kLargestFoldedIndex;
  const Reg base = frame_.load(array);
  const asmjit::Operand position = folds_index ? frame_.operand(index) : frame_.load_gp(index);
  PeeledLoop* loop = peeling_.innermost();
  if (loop != nullptr)
    loop->accesses.note_access(array, index, paths_.frequency() >= loop->frequency * kAlmostAll);
  const bool is_guarded = loop != nullptr && loop->accesses.is_guarded(array, index);
  if (!allows(Optimization::BoundsChecks) || !(is_guarded || is_known_in_bounds(*array, *index))) {
    const Label out_of_bounds = cold_throw<runtime::index_out_of_bounds>(gp64(base), index);
    null_check_by_next_access(array, base, layout::kArrayLength);
    as_.emit(Inst::kIdCmp, x86::dword_ptr(gp64(base), layout::kArrayLength), position);
    as_.jbe(out_of_bounds);  // unsigned: catches negative indices too
    Facts facts = *index->facts;
    facts.add_index_of(array);
    facts.max = std::min<uint32_t>(facts.max, INT32_MAX - 1);
    frame_.learn(index, facts);
  }
  if (folds_index)
    return x86::ptr(gp64(base), layout::kArrayElements + static_cast<int>(index->bits << size_shift(type)));
  return x86::ptr(gp64(base), position.as<Gp>().r64(), size_shift(type), layout::kArrayElements);
}

void MethodCompiler::array_load() {
  Value* array = frame_.top(1);
  Value* index = frame_.top();
  const Type type = array_access_type(bytecode().op);
  const Kind kind = kind_of(type);
  if (array->is_stable_array && index->is_constant && is_known_in_bounds(*array, *index)) {
    const Slot content =
        Slot::load(type, array->object(), layout::kArrayElements + (index->bits << size_shift(type)));
    if (content.bits != 0) return frame_.replace(2, frame_.constant(kind, content.bits));
  }
  const Address address{array, index, Address::family_of(type)};
  if (Value* known = frame_.known_content(address)) return frame_.replace(2, known);

  const Mem element = checked_element(array, index, type);
  const Reg result = frame_.temporary(kind);
  load_as(type, result, element);
  Value* content = frame_.replace(2, kind, result, facts_of(type));
  if (type == Type::Reference)
    frame_.remember(address, content);  // rows of a matrix; numbers would crowd them out
}

void MethodCompiler::array_store() {
  Value* array = frame_.top(2);
  Value* content = frame_.top();
  const Type type = array_access_type(bytecode().op);
  escape(content);
  const Mem element = checked_element(array, frame_.top(1), type);
  if (type == Type::Reference) {
    check_array_store(array, content);
    write_barrier(nullptr, element, content, /*may_have_cards=*/true);
  }
  store_as(type, element, storable(type, content));

  // bastore also serves boolean arrays, which keep only the lowest bit (JVMS 6.5).
  const Class& booleans = primitive_array_class(Type::Boolean);
  const Class* exact = array->facts->exact_type();
  if (type == Type::Byte && content->facts->max > 1 && (exact == nullptr || exact == &booleans)) {
    const Label is_boolean = as_.new_label();
    const Label done = as_.new_label();
    compare_class(array, booleans);
    as_.je(is_boolean);
    as_.bind(done);
    const ColdPath cold(as_, is_boolean);
    Mem stored = element;
    stored.setSize(1);
    as_.and_(stored, 1);
    as_.jmp(done);
  }
  frame_.clobber(Address::family_of(type));
  frame_.pop(3);
}

// Inline, it accepts an Object[], and an element whose class is the array's component type.
void MethodCompiler::check_array_store(Value* array, Value* element) {
  if (element->is_null()) return;
  const Class* array_class = array->facts->exact_type();
  if (array_class != nullptr && array_class->component == library_layout.object_class) return;
  if (array_class != nullptr && element->facts->type != nullptr &&
      element->facts->type->is_subtype_of(*array_class->component)) {
    return;
  }
  const Gp base = frame_.load_gp(array);
  const Gp stored = frame_.load_gp(element);
  const Label slow = as_.new_label();
  const Label done = as_.new_label();
  as_.mov(kScratch32, x86::ptr(base, layout::kClass));
  as_.mov(kScratch, MEMBER(kScratch, Class, component));
  as_.cmp(kScratch32, metadata(library_layout.object_class));
  as_.je(done);
  if (!element->facts->non_null) {
    as_.test(stored, stored);
    as_.jz(done);
  }
  as_.cmp(kScratch32, x86::ptr(stored, layout::kClass));
  as_.jne(slow);
  as_.bind(done);
  const ColdPath cold(as_, slow);
  call_stub(array_store_stub(), {base, stored});
  as_.jnc(done);
  as_.jmp(exception_target());
}

}  // namespace tamp::jit
