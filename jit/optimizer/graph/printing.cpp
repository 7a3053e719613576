#include "jit/optimizer/graph/printing.h"

#include <fmt/format.h>

#include "runtime/inspect/bytecode_text.h"
#include "runtime/meta/class.h"
#include "runtime/meta/field.h"

namespace tamp::jit::optimizer {
namespace {

constexpr std::string_view kRelationNames[] = {"equal",
                                               "less",
                                               "less or equal",
                                               "below",
                                               "has no bit of",
                                               "has class",
                                               "is null or has class",
                                               "is an",
                                               "is null or an",
                                               "has no subclass of",
                                               "can store",
                                               "does not override"};

std::string names(std::span<Node* const> values);

// The thread may be outside Java, so an object shows only its class.
std::string value_name(const Node* value) {
  if (value->is(Opcode::Unallocated)) return fmt::format("object{}", value->bits);
  if (value->is_fused)
    return fmt::format("({} {})", kOpcodeNames[static_cast<int>(value->op)], names(value->inputs));
  if (!value->is_constant()) return fmt::format("v{}", value->id);
  if (value->facts.type != nullptr) return fmt::format("<{}>", inspect::type_name(*value->facts.type));
  return inspect::value_text(value->kind, {value->bits});
}

std::string names(std::span<Node* const> values) {
  std::string text;
  for (const Node* value : values) text += (text.empty() ? "" : ", ") + value_name(value);
  return text;
}

std::string test_text(const Node& node) {
  const Relation relation = node.test.relation;
  const std::string text =
      fmt::format("{}{}", node.test.is_negated ? "not " : "", kRelationNames[static_cast<int>(relation)]);
  if (relation == Relation::IsNotOverridden) return text + " " + inspect::short_name(node.method());
  return node.bits != 0 && !node.is(Opcode::StoreIf) ? text + " " + inspect::type_name(node.klass()) : text;
}

std::string vector_text(VectorType type) {
  constexpr std::string_view kLaneNames[] = {"i8", "u8", "i16", "u16", "i32", "i64", "f32", "f64"};
  return fmt::format("{} x {}", type.count, kLaneNames[static_cast<int>(type.lane)]);
}

std::string detail_text(const Node& node) {
  if (node.has_test() || node.is(Opcode::StoreIf)) return test_text(node);
  switch (node.op) {
    case Opcode::LoadField:
    case Opcode::StoreField: return std::string(node.field().name.text());
    case Opcode::New: return inspect::type_name(*node.layout().type);
    case Opcode::NewArray:
    case Opcode::CloneArray:
    case Opcode::Initialize: return inspect::type_name(node.klass());
    case Opcode::FastPath:
    case Opcode::Call: return inspect::short_name(*node.callee().target.method);
    case Opcode::Lanewise: return fmt::format("{} {}", kOpcodeNames[node.bits], vector_text(node.vector));
    case Opcode::CompareLanes: return fmt::format("{} {}", test_text(node), vector_text(node.vector));
    case Opcode::Parameter: return fmt::format("{}", node.bits);
    default: return node.vector.count != 0 ? vector_text(node.vector) : "";
  }
}

std::string state_text(const FrameState& state) {
  std::string text = names(state.values.first(state.slots.size()));
  for (size_t i = 0; i < state.objects.size(); i++) {
    const FrameState::Object& object = state.objects[i];
    text += fmt::format("; object{} = {}({})", i, inspect::type_name(*object.layout->type),
                        names(state.values.subspan(object.first_value, object.layout->members.size())));
  }
  return text;
}

std::string block_names(std::span<Block* const> blocks) {
  std::string text;
  for (const Block* block : blocks) text += fmt::format(" b{}", block->index);
  return text;
}

}  // namespace

std::string node_text(const Node& node) {
  std::string text = node.kind != Kind::Void || node.is_proof() ? fmt::format("v{} = ", node.id) : "";
  text += kOpcodeNames[static_cast<int>(node.op)];
  if (const std::string detail = detail_text(node); !detail.empty()) text += fmt::format(" [{}]", detail);
  if (!node.inputs.empty()) text += " " + names(node.inputs);
  if (node.nature() == Nature::End && !node.block->successors.empty())
    text += " to" + block_names(node.block->successors);
  if (node.state != nullptr) text += fmt::format("  state: {}", state_text(*node.state));
  if (node.position == nullptr) return text;
  return fmt::format("{:60} ; {}", text,
                     inspect::source_position(*node.position->method, node.position->bci));
}

std::string graph_text(const Graph& graph) {
  std::string text;
  for (const Block* block : graph.blocks) {
    text += fmt::format("b{}:{}{}{}  frequency {:.3g}\n", block->index,
                        block->is_loop_header() ? " loop" : "", block->predecessors.empty() ? "" : " from",
                        block_names(block->predecessors), block->frequency);
    for (const Node* phi : block->phis) text += fmt::format("  {}\n", node_text(*phi));
    block->for_each_node([&](const Node& node) { text += fmt::format("  {}\n", node_text(node)); });
  }
  return text;
}

}  // namespace tamp::jit::optimizer
