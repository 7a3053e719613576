#include "jit/x64/emit/types.h"

#include "jit/plan/known_types.h"
#include "runtime/meta/class.h"
#include "runtime/vm/class_library.h"

namespace tamp::jit::emit {
namespace {

Mem class_of(Reg object) { return x86::dword_ptr(gp64(object), layout::kClass); }

void test_subtype(Emitter& e, Reg object, const Class& type, Reg spare) {
  Assembler& as = e.as;
  if (has_no_subtypes(type)) {
    compare_class(as, object, type);
  } else if (type.display_depth != Class::kNotInDisplay) {
    const auto entry = static_cast<int>(offsetof(Class, display) + type.display_depth * sizeof(uint32_t));
    load_class(as, kR11, object);
    as.cmp(x86::dword_ptr(kScratch, entry), metadata(&type));
  } else if (type.is_interface()) {
    load_class(as, kR11, object);
    as.mov(gp32(spare), type.interface_id);
    as.and_(gp32(spare), MEMBER(kScratch, Class, interface_mask));
    as.mov(kScratch, MEMBER(kScratch, Class, interface_table));
    as.cmp(x86::dword_ptr(kScratch, gp64(spare), 3, offsetof(InterfaceEntry, interface_address)),
           metadata(&type));
  } else {
    const Label done = as.new_label();
    compare_class(as, object, type);
    as.je(done);
    e.call_runtime<runtime::is_instance>(object, type);
    as.cmp(kScratch32, 1);
    as.bind(done);
  }
}

}  // namespace

void load_class(Assembler& as, Reg result, Reg object) { as.mov(gp32(result), class_of(object)); }

void load_mirror(Assembler& as, Reg result, Reg object) {
  load_class(as, result, object);
  as.mov(gp64(result), MEMBER(gp64(result), Class, mirror));
}

void compare_class(Assembler& as, Reg object, const Class& type) {
  as.cmp(class_of(object), metadata(&type));
}

void test_instance(Emitter& e, Reg object, Nullness nullness, const Class& type, Reg spare) {
  if (nullness == Nullness::NotNull) return test_subtype(e, object, type, spare);
  const Label done = e.as.new_label();
  e.as.cmp(gp64(object), 1);
  e.as.jb(done);  // with the zero flag clear
  test_subtype(e, object, type, spare);
  e.as.bind(done);
}

// Inline, it accepts an Object[], and an element whose class is the array's component type.
void check_array_store(Emitter& e, Reg array, Reg element, Nullness element_nullness, Label if_unfit) {
  Assembler& as = e.as;
  const Label slow = as.new_label();
  const Label done = as.new_label();
  load_class(as, kR11, array);
  as.mov(kScratch, MEMBER(kScratch, Class, component));
  as.cmp(kScratch32, metadata(library_layout.object_class));
  as.je(done);
  if (element_nullness == Nullness::MayBeNull) {
    as.test(gp64(element), gp64(element));
    as.jz(done);
  }
  as.cmp(kScratch32, class_of(element));
  as.jne(slow);
  as.bind(done);
  const ColdPath cold(as, slow);
  e.call_stub(instance_test_stub(), {element, kScratch});
  as.test(kScratch32, kScratch32);
  as.jnz(done);
  as.jmp(if_unfit);
}

}  // namespace tamp::jit::emit
