// Finds which bytecode pushed the null operand, and writes that expression back as Java source.
#include "runtime/vm/execution/null_pointer_message.h"

#include <fmt/core.h>

#include <vector>

#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/flow.h"
#include "runtime/classfile/names.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/method.h"

namespace tamp {
namespace {

using Text = std::optional<std::string>;

constexpr int kNoOrigin = -1;
constexpr int kDeepestExpression = 5;

struct SlotCounts {
  int pops, pushes;
};

SlotCounts slot_counts(const ConstantPool& constants, const Bytecode& bytecode) {
  const OpInfo& row = info(bytecode.op);
  if (is_shuffle(bytecode.op))
    return {static_cast<int>(row.pops.size()), static_cast<int>(row.pushes.size())};
  const StackEffect effect = stack_effect(bytecode, constants);
  return {effect.popped_slots, slot_count(effect.pushed)};
}

// For each bytecode, the bytecodes that pushed its operands.
class Origins {
 public:
  struct State {
    std::vector<int> operands;
    uint64_t written_locals = 0;  // on any path that has led here so far

    bool was_written(int local) const { return local >= 64 || (written_locals >> local & 1) != 0; }
  };

  // The analysis goes only as far as it must to reach `wanted`.
  Origins(const Method& method, int wanted) : method_(method), states_(method.code.size() + 1) {
    states_[0] = State();
    for (const ExceptionHandler& handler : method.handlers) states_[handler.target] = State{{kNoOrigin}};
    for (bool made_progress = true; made_progress && !states_[wanted];) made_progress = pass(wanted);
  }

  const std::optional<State>& at(int bci) const { return states_[bci]; }

 private:
  bool pass(int wanted) {
    const size_t reached_before = reached_;
    for (int bci = 0; bci < static_cast<int>(method_.code.size()) && !(bci == wanted && states_[bci]);) {
      const Bytecode bytecode = decode(method_.code, bci);
      if (const std::optional<State>& state = states_[bci]) pass_on(bytecode, after(bytecode, *state));
      bci = bytecode.next_bci;
    }
    return reached_ != reached_before;
  }

  State after(const Bytecode& bytecode, State state) const {
    if (bytecode.op == Op::checkcast) return state;
    const SlotCounts effect = slot_counts(method_.constants(), bytecode);
    const std::vector<int> popped(state.operands.end() - effect.pops, state.operands.end());
    state.operands.resize(state.operands.size() - effect.pops);
    const OpInfo& op = info(bytecode.op);
    for (int i = 0; i < effect.pushes; i++) {
      const bool is_shuffled = is_between(bytecode.op, Op::dup, Op::swap);
      state.operands.push_back(is_shuffled ? popped[op.pops.find(op.pushes[i])] : bytecode.bci);
    }
    if (bytecode.stores_local() && bytecode.operand < 64)
      state.written_locals |= ((uint64_t{1} << effect.pops) - 1) << bytecode.operand;
    return state;
  }

  // As on HotSpot, what one successor already had also reaches those after it.
  void pass_on(const Bytecode& bytecode, State state) {
    const Flow flow = bytecode.flow();
    if (flow == Flow::Next || flow == Flow::MayThrow || flow == Flow::Branch) merge(bytecode.next_bci, state);
    if (info(bytecode.op).operand == Operand::Offset2) merge(bytecode.operand, state);
    if (flow != Flow::Switch) return;
    const SwitchTable table(method_.code, bytecode.bci);
    merge(table.default_target(), state);
    for (int i = 0; i < table.size(); i++) merge(table.target(i), state);
  }

  void merge(int bci, State& state) {
    if (const std::optional<State>& old = states_[bci]) {
      for (size_t i = 0; i < state.operands.size(); i++)
        if (state.operands[i] != old->operands[i]) state.operands[i] = kNoOrigin;
      state.written_locals |= old->written_locals;
    } else {
      reached_++;
    }
    states_[bci] = state;
  }

  const Method& method_;
  std::vector<std::optional<State>> states_;
  size_t reached_ = 0;
};

class Explanation {
 public:
  Explanation(const Method& method, int bci)
      : method_(method), constants_(method.constants()), origins_(method, bci) {}

  Text failed_action(const Bytecode& bytecode) const;
  // The operand that an instruction cannot do without is its deepest.
  std::string cause(const Bytecode& bytecode) const;

 private:
  std::optional<Bytecode> origin(int bci, int below_top) const;
  Text expression(int bci, int below_top, int depth) const;
  std::string local_name(const Bytecode& load, int used_at) const;
  std::string member_name(const Bytecode& bytecode) const;
  std::string qualified_name(const Bytecode& bytecode) const;
  std::string method_name(const Bytecode& call) const;

  const Method& method_;
  const ConstantPool& constants_;
  Origins origins_;
};

// HotSpot shortens two class names, and in a parameter list every name that begins like them.
std::string shortened(std::string name, bool is_parameter) {
  constexpr std::string_view kPackage = "java.lang.";
  for (const std::string_view common : {"java.lang.Object", "java.lang.String"})
    if (is_parameter ? name.starts_with(common) : name == common) return name.substr(kPackage.size());
  return name;
}

std::string_view element_name(Op op) {
  const Type type = array_access_type(op);
  if (type == Type::Reference) return "object";
  return type == Type::Byte ? "byte/boolean" : primitive_name(type);
}

Text Explanation::failed_action(const Bytecode& bytecode) const {
  switch (bytecode.op) {
    case Op::iaload... Op::saload: return fmt::format("Cannot load from {} array", element_name(bytecode.op));
    case Op::iastore... Op::sastore:
      return fmt::format("Cannot store to {} array", element_name(bytecode.op));
    case Op::arraylength: return "Cannot read the array length";
    case Op::athrow: return "Cannot throw exception";
    case Op::monitorenter: return "Cannot enter synchronized block";
    case Op::monitorexit: return "Cannot exit synchronized block";
    case Op::getfield: return fmt::format("Cannot read field \"{}\"", member_name(bytecode));
    case Op::putfield: return fmt::format("Cannot assign field \"{}\"", member_name(bytecode));
    case Op::invokevirtual:
    case Op::invokespecial:
    case Op::invokeinterface:
      if (member_name(bytecode) == "<init>") return std::nullopt;
      return fmt::format("Cannot invoke \"{}\"", method_name(bytecode));
    default: return std::nullopt;
  }
}

std::string Explanation::cause(const Bytecode& bytecode) const {
  const int below_top = slot_counts(constants_, bytecode).pops - 1;
  const std::optional<Bytecode> source = origin(bytecode.bci, below_top);
  const Text text = expression(bytecode.bci, below_top, kDeepestExpression);
  if (!source || !text) return "";
  return fmt::format(" because {}\"{}\" is null", source->is_call() ? "the return value of " : "", *text);
}

std::optional<Bytecode> Explanation::origin(int bci, int below_top) const {
  const std::optional<Origins::State>& state = origins_.at(bci);
  const int source = state ? state->operands.rbegin()[below_top] : kNoOrigin;
  return source == kNoOrigin ? std::nullopt : std::optional(decode(method_.code, source));
}

Text Explanation::expression(int bci, int below_top, int depth) const {
  const std::optional<Bytecode> source = depth > 0 ? origin(bci, below_top) : std::nullopt;
  if (!source) return std::nullopt;
  switch (source->op) {
    case Op::iload:
    case Op::aload: return local_name(*source, bci);
    case Op::aconst_null: return "null";
    case Op::sipush: return std::to_string(source->operand);
    case Op::iaload:
    case Op::aaload:
      return fmt::format("{}[{}]", expression(source->bci, 1, depth - 1).value_or("<array>"),
                         expression(source->bci, 0, depth).value_or("..."));
    case Op::getstatic: return qualified_name(*source);
    case Op::getfield: {
      const Text object = expression(source->bci, 0, depth - 1);
      return object ? *object + "." + member_name(*source) : member_name(*source);
    }
    case Op::invokevirtual... Op::invokeinterface: return method_name(*source);
    default: return std::nullopt;
  }
}

std::string Explanation::local_name(const Bytecode& load, int used_at) const {
  const int local = load.operand;
  if (const std::optional<LocalVariable> variable = local_variable(method_, local, load.bci))
    return std::string(variable->name.text());

  const std::optional<Origins::State>& state = origins_.at(used_at);
  if (local >= method_.argument_slots || !state || state->was_written(local))
    return fmt::format("<local{}>", local);
  int end = method_.flags.is_static() ? 0 : 1;
  if (local < end) return "this";
  int number = 0;
  for (auto parameter = Parameters(method_.descriptor.text()).begin(); end <= local; ++parameter, number++)
    end += slot_count(type_of((*parameter)[0]));
  return fmt::format("<parameter{}>", number);
}

std::string Explanation::member_name(const Bytecode& bytecode) const {
  return std::string(constants_.member_name(bytecode.operand).text());
}

std::string Explanation::qualified_name(const Bytecode& bytecode) const {
  const std::string_view holder = constants_.class_text(constants_.member_class_index(bytecode.operand));
  return shortened(with_dots(holder), /*is_parameter=*/false) + "." + member_name(bytecode);
}

std::string Explanation::method_name(const Bytecode& call) const {
  std::string parameters;
  for (const std::string_view parameter : Parameters(constants_.member_descriptor(call.operand).text()))
    parameters +=
        (parameters.empty() ? "" : ", ") + shortened(java_type_name(parameter), /*is_parameter=*/true);
  return fmt::format("{}({})", qualified_name(call), parameters);
}

}  // namespace

std::optional<std::string> null_pointer_message(const Method& method, int bci) {
  const Bytecode bytecode = decode(method.code, bci);
  const Explanation explanation(method, bci);
  const Text action = explanation.failed_action(bytecode);
  return action ? Text(*action + explanation.cause(bytecode)) : std::nullopt;
}

}  // namespace tamp
