// A FastPath node: the usual case of a library method in line, and a call to the method out of line.
#include "jit/optimizer/backend/instructions.h"
#include "jit/x64/emit/allocation.h"
#include "jit/x64/emit/short_arrays.h"
#include "jit/x64/emit/types.h"
#include "jit/x64/reference_access.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit::optimizer {
namespace {

using emit::Run;
using enum Intrinsic;

class FastPath {
 public:
  explicit FastPath(Context& c);

  void emit_usual_case();
  Reg result() const { return is_value(node_) ? general_.front() : kNoRegister; }

  const Label slow;

 private:
  Reg reference(int input) const { return references_[input]; }
  emit::Int number(int input) const;
  Run run(int input, int shift) const { return {reference(input), number(input + 1), shift}; }
  Run chars(int input) const;
  void load_class_of_mirror(Reg to, int input);
  void check_reference_copy();
  void test_subtype();
  void get_superclass();
  void new_array();

  Context& c_;
  Assembler& as_;
  const Node& node_;
  const Method& method_;
  ArenaVector<Reg> references_, general_, vector_;
};

// All registers are taken here, since a sequence has branches, and those that are given up must be stored.
FastPath::FastPath(Context& c)
    : slow(c.as.new_label()), c_(c), as_(c.as), node_(*c.node), method_(*node_.callee().target.method) {
  for (Node* input : node_.inputs)
    references_.push_back(input->kind == Kind::Reference ? c.registers.use(input) : kNoRegister);
  const Intrinsic which = method_.intrinsic;
  const bool is_about_class =
      which == GetSuperclass || which == NewArray || which == IsInstance || which == IsAssignableFrom;
  const size_t generals = which == Mismatch || which == FindLatin1String ? 4 : is_about_class ? 2 : 3;
  if (is_value(node_)) general_.push_back(c.registers.define(node_));
  while (general_.size() < generals) general_.push_back(c.registers.temporary());

  const bool searches = which == FindLatin1Char || which == FindUtf16Char || which == FindLatin1String;
  const bool writes = node_.type != Type::Void;
  while (vector_.size() < (searches || writes ? 3 : 0))
    vector_.push_back(c.registers.temporary(Kind::Double));
}

emit::Int FastPath::number(int input) const {
  const Node& value = *node_.inputs[input];
  const auto [in, index] = c_.registers.location_of(value);
  const bool is_int = value.kind == Kind::Int;
  if (in == Location::In::Register) return gp(static_cast<Reg>(index), value.kind);
  if (in == Location::In::Constant) return is_int ? Imm(static_cast<jint>(index)) : Imm(index);
  Mem cell = cell_address(static_cast<int>(index));
  cell.setSize(is_int ? sizeof(jint) : sizeof(jlong));
  return cell;
}

// In a char[], or in the byte[] of a UTF-16 string.
Run FastPath::chars(int input) const {
  auto parameter = Parameters(method_.descriptor.text()).begin();
  for (int i = 0; i < input; i++) ++parameter;
  return {reference(input), number(input + 1), size_shift(Type::Char), *parameter == "[B"};
}

// The elements must fit the target without a test, and the target must need no write barrier.
void FastPath::check_reference_copy() {
  const Gp source = gp64(reference(0)), target = gp64(reference(2));
  const Label fits = as_.new_label();
  as_.mov(kScratch32, x86::ptr(target, layout::kClass));
  as_.cmp(kScratch32, x86::ptr(source, layout::kClass));
  as_.je(fits);
  as_.mov(kScratch, MEMBER(kScratch, Class, component));
  as_.cmp(MEMBER(kScratch, Class, display_depth), 0);  // only Object has that depth
  as_.jne(slow);
  as_.bind(fits);
  jump_if_watched(as_, target, slow);
}

void FastPath::load_class_of_mirror(Reg to, int input) {
  as_.mov(gp64(to), x86::ptr(gp64(reference(input)), static_cast<int32_t>(library_layout.mirror_class)));
}

// The receiver stands for the supertype. The other class is in the scratch register.
void FastPath::test_subtype() {
  const Gp type = gp64(general_[1]), index = gp64(result());
  const Label outside_display = as_.new_label();
  const Label decide = as_.new_label();
  load_class_of_mirror(general_[1], 0);
  as_.movzx(index.r32(), MEMBER(type, Class, display_depth));
  as_.cmp(index.r32(), Class::kNotInDisplay);
  as_.je(outside_display);
  as_.cmp(type.r32(), x86::ptr(kScratch, index, 2, offsetof(Class, display)));
  as_.bind(decide);
  as_.sete(index.r8());
  as_.movzx(index.r32(), index.r8());

  const ColdPath cold(as_, outside_display);
  as_.test(MEMBER(type, Class, flags), AccessFlags::kInterface);
  as_.jz(slow);
  as_.cmp(type, kScratch);
  as_.je(decide);
  as_.mov(index.r32(), MEMBER(type, Class, interface_id));
  as_.and_(index.r32(), MEMBER(kScratch, Class, interface_mask));
  as_.mov(kScratch, MEMBER(kScratch, Class, interface_table));
  as_.cmp(type.r32(), x86::ptr(kScratch, index, 3, offsetof(InterfaceEntry, interface_address)));
  as_.jmp(decide);
}

void FastPath::get_superclass() {
  const Gp type = gp64(general_[1]), answer = gp64(result());
  const Label done = as_.new_label();
  load_class_of_mirror(general_[1], 0);
  as_.test(MEMBER(type, Class, flags), AccessFlags::kInterface);
  as_.jnz(slow);
  as_.mov(answer, MEMBER(type, Class, super));
  as_.test(answer, answer);
  as_.jz(done);
  as_.mov(answer, MEMBER(answer, Class, mirror));
  as_.bind(done);
}

void FastPath::new_array() {
  const Gp type = gp64(general_[1]);
  load_class_of_mirror(general_[1], 0);
  as_.cmp(MEMBER(type, Class, type), static_cast<int>(Type::Reference));
  as_.jne(slow);
  as_.mov(type, MEMBER(type, Class, array_class));
  as_.test(type, type);
  as_.jz(slow);
  emit::try_to_allocate_references(as_, result(), general_[1], number(1), slow);
}

void FastPath::emit_usual_case() {
  emit::ShortArrays arrays(as_, {slow, general_, vector_});
  switch (method_.intrinsic) {
    case ArrayCopy:
      if (node_.type == Type::Reference) check_reference_copy();
      return arrays.copy(run(0, size_shift(node_.type)), run(2, size_shift(node_.type)), number(4));
    case Widen: return arrays.widen(run(0, 0), chars(2), number(4));
    case NarrowToLatin1: return arrays.narrow(chars(0), run(2, 0), number(4), UINT8_MAX);
    case NarrowToAscii: return arrays.narrow(chars(0), run(2, 0), number(4), INT8_MAX);
    case CompareLatin1: return arrays.compare(reference(0), reference(1), 0);
    case CompareUtf16: return arrays.compare(reference(0), reference(1), 1);
    case Mismatch:
      return arrays.mismatch(reference(0), number(1), reference(2), number(3), number(4),
                             number(5).as<Imm>().valueAs<int>());
    case HasNegatives: return arrays.has_negatives(run(0, 0), number(2));
    case CountPositives: return arrays.count_positives(run(0, 0), number(2));
    case FindLatin1Char: return arrays.find_char({reference(0), number(2)}, number(3), number(1));
    case FindUtf16Char: return arrays.find_char({reference(0), number(2), 1, true}, number(3), number(1));
    case FindLatin1String:
      return arrays.find_string({reference(0), number(4)}, number(1), reference(2), number(3));
    case IsInstance: emit::load_class(as_, kR11, reference(1)); return test_subtype();
    case IsAssignableFrom: load_class_of_mirror(kR11, 1); return test_subtype();
    case GetSuperclass: return get_superclass();
    case NewArray: return new_array();
    default: UNREACHABLE();
  }
}

}  // namespace

void emit_fast_path(Context& c) {
  FastPath path(c);
  const Label done = c.as.new_label();
  path.emit_usual_case();
  c.as.bind(done);
  const ColdPath cold(c.as, path.slow);
  emit_rare_call(c, path.result());
  c.as.jmp(done);
}

}  // namespace tamp::jit::optimizer
