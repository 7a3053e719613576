// Fuzzes the type checker, and holds it to what both tiers take on trust: in code that it passes, control,
// locals and the operand stack stay within their bounds.
#include <vector>

#include "runtime/base/check.h"
#include "runtime/base/java_version.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/format_check.h"
#include "runtime/classfile/verifier/type_checker.h"

namespace tamp {
namespace {

// Mostly says what lets verification go on. The last letter of a name can ask for each other answer.
class InventedHierarchy final : public ClassHierarchy {
 public:
  Result<bool> is_interface(Symbol name) override {
    if (name.text().ends_with('!')) return Thrown{};
    return name.text().ends_with("able");
  }
  Result<bool> is_subclass(Symbol name, Symbol /*super_name*/) override {
    return !name.text().ends_with('Z');
  }
  Result<bool> is_foreign_protected(Symbol named_class, int /*member_index*/) override {
    return named_class.text().ends_with('t');
  }
  bool is_direct_superinterface(Symbol name) const override { return !name.text().ends_with('Z'); }
  bool declares_field(int member_index) const override { return member_index % 16 != 0; }
};

int slots_of(std::string_view kinds) {
  int slots = 0;
  for (const char kind : kinds) slots += kind == 'J' || kind == 'D' ? 2 : 1;
  return slots;
}

struct StackEffect {
  int pops;
  int pushes;
};

StackEffect member_effect(const ConstantTable& pool, const Bytecode& bytecode) {
  const Op op = bytecode.op;
  const std::string_view descriptor = pool.text(pool.member_descriptor_index(bytecode.operand));
  CHECK(descriptor.starts_with('(') == bytecode.is_call());
  if (bytecode.is_call()) {
    const int receiver = op != Op::invokestatic && op != Op::invokedynamic;
    return {receiver + parameter_slots(descriptor), slot_count(return_type(descriptor))};
  }
  const int receiver = op == Op::getfield || op == Op::putfield;
  const int value = slots_of(descriptor.substr(0, 1));
  if (op == Op::getfield || op == Op::getstatic) return {receiver, value};
  return {receiver + value, 0};
}

StackEffect effect_of(const ConstantTable& pool, Bytes code, const Bytecode& bytecode) {
  if (bytecode.op == Op::ldc) return {0, static_cast<Op>(code[bytecode.bci]) == Op::ldc2_w ? 2 : 1};
  if (bytecode.op == Op::multianewarray) return {bytecode.second, 1};
  if (is_between(bytecode.op, Op::getstatic, Op::invokedynamic)) return member_effect(pool, bytecode);
  return {slots_of(info(bytecode.op).pops), slots_of(info(bytecode.op).pushes)};
}

// Follows every path without looking at the stack maps.
class BoundsCheck {
 public:
  BoundsCheck(const ConstantTable& pool, const CodeAttribute& method)
      : pool_(pool), method_(method), depths_(method.code.size(), kInsideInstruction) {
    for (int bci = 0; bci < std::ssize(depths_); bci = decode(method.code, bci).next_bci)
      depths_[bci] = kNotReached;
  }

  void run() {
    reach(0, 0);
    for (int i = 0; i < method_.handler_count(); i++) reach(method_.handler(i).target, 1);
    while (!pending_.empty()) {
      const Bytecode bytecode = decode(method_.code, pending_.back());
      pending_.pop_back();
      execute(bytecode);
    }
  }

 private:
  static constexpr int kInsideInstruction = -2, kNotReached = -1;

  void reach(int bci, int depth) {
    CHECK(bci >= 0 && bci < std::ssize(depths_) && depth <= method_.max_stack);
    if (depths_[bci] == depth) return;
    CHECK(depths_[bci] == kNotReached);
    depths_[bci] = depth;
    pending_.push_back(bci);
  }

  void execute(const Bytecode& bytecode) {
    const StackEffect effect = effect_of(pool_, method_.code, bytecode);
    CHECK(effect.pops <= depths_[bytecode.bci]);
    if (bytecode.loads_local() || bytecode.stores_local())
      CHECK(bytecode.operand + effect.pops + effect.pushes <= method_.max_locals);
    if (bytecode.op == Op::iinc) CHECK(bytecode.operand < method_.max_locals);
    reach_successors(bytecode, depths_[bytecode.bci] - effect.pops + effect.pushes);
  }

  void reach_successors(const Bytecode& bytecode, int depth) {
    const Flow flow = bytecode.flow();
    CHECK(flow != Flow::Subroutine);
    if (flow == Flow::Next || flow == Flow::MayThrow || flow == Flow::Branch) reach(bytecode.next_bci, depth);
    if (flow == Flow::Branch || flow == Flow::Jump) reach(bytecode.operand, depth);
    if (flow != Flow::Switch) return;
    const SwitchTable table(method_.code, bytecode.bci);
    reach(table.default_target(), depth);
    for (int i = 0; i < table.size(); i++) reach(table.target(i), depth);
  }

  const ConstantTable& pool_;
  const CodeAttribute& method_;
  std::vector<int> depths_;
  std::vector<int> pending_;
};

// One method at a time, so that a fault in one does not hide the others.
void verify(Bytes bytes) {
  std::vector<uint32_t> offsets(ClassFile::constant_count(bytes));
  const ClassFile file(bytes, offsets);
  if (file.major_version < class_version::kJava6 || file.super_index == 0) return;
  const ConstantTable& pool = file.constants;
  InventedHierarchy hierarchy;
  const ClassToVerify type = {pool,
                              file.major_version,
                              file.own_index,
                              Symbol::intern(pool.class_text(file.own_index)),
                              Symbol::intern(pool.class_text(file.super_index)),
                              hierarchy};
  for (const MemberInfo member : file.methods) {
    const std::optional<Bytes> body = member.attributes.find(pool, "Code");
    if (!body) continue;
    const std::string_view name = pool.text(member.name_index);
    const MethodToVerify method = {name, pool.text(member.descriptor_index),
                                   member.flags.is_static() || name == "<clinit>", CodeAttribute(*body)};
    const Result<std::optional<Rejection>> verdict = check_types(type, {&method, 1});
    if (verdict.ok() && !verdict.value()) BoundsCheck(pool, method.code).run();
  }
}

}  // namespace
}  // namespace tamp

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(*-identifier-naming)
  tamp::java_version = tamp::kJavaVersions[size % std::size(tamp::kJavaVersions)];
  if (!tamp::check_format({data, size}, {.allows_preview = true})) tamp::verify({data, size});
  return 0;
}
