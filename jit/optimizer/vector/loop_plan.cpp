#include "jit/optimizer/vector/loop_plan.h"

#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/vector/instruction_set.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;
using Pattern = Access::Pattern;
using Role = Variable::Role;

// --- Accesses ---

Access classify(const LoopPlan& plan, Node& node) {
  const std::optional<int64_t> steps = is_field_access(node) ? 0 : plan.motions.of(node.right()).stride;
  Access access{&node, Pattern::Scattered};
  if (!plan.motions.of(node.left()).is_shared() || !steps) return access;
  if (steps == 0) return {&node, Pattern::Fixed};
  const int64_t bytes = *steps * size_of(access.unit());
  if (node.type == Type::Reference || bytes % access.size() != 0 ||
      std::abs(bytes / access.size()) > tuning::kLongestStreamStride)
    return access;
  access = {&node, Pattern::Stream, bytes / access.size(), &node};
  for (const Access& earlier : plan.accesses) {
    if (earlier.leader != earlier.node || earlier.unit() != access.unit() ||
        is_raw_access(*earlier.node) != is_raw_access(node) ||
        unrefined(earlier.node->left()) != unrefined(node.left()) || (earlier.node->block != node.block))
      continue;
    if (const std::optional<int64_t> distance = plan.motions.distance(earlier.node->right(), node.right()))
      return {&node, Pattern::Stream, access.stride, earlier.node, *distance * size_of(access.unit())};
  }
  return access;
}

Refusal check(const LoopPlan& plan, const Access& access) {
  const Node& node = *access.node;
  if (access.pattern == Pattern::Stream) return std::nullopt;
  if (reads_memory(node)) {
    if (node.is(LoadRaw) && plan.motions.of(&node).is_invariant())
      return Obstacle{"it reads one place in a buffer again and again; read that before the loop", &node};
    if (plan.motions.of(&node).is_recomputable) return std::nullopt;
    return Obstacle{
        "it reads at an index that does not simply follow the counter; lay the data out in the order in "
        "which it is read",
        &node};
  }
  if (access.pattern == Pattern::Scattered)
    return Obstacle{
        "it stores at an index that does not follow the counter in small steps; work out the indices in one "
        "loop and store in another",
        &node};
  const auto is_invariant = [&](const Node* input) {
    return input->is_proof() || plan.motions.of(input).is_invariant();
  };
  const bool keeps_variable = plan.variables.ending_as(stored_value(node)) != nullptr;
  const bool is_last_enough = plan.loop.conditions.get(&node) == nullptr && is_invariant(node.left()) &&
                              (is_field_access(node) || is_invariant(node.right())) &&
                              (keeps_variable || is_invariant(stored_value(node)));
  return is_last_enough
             ? std::nullopt
             : Refusal({"it keeps a result in a field or an element; use a local variable", &node});
}

// Whether `copy` is computed as `model` is, from elements that lie `shift` further along streams with this
// stride.
bool is_shifted_copy(const LoopPlan& plan, Node* model, Node* copy, int64_t shift, int64_t stride,
                     int depth = 0) {
  constexpr int kDeepest = 8;
  if (model->is_proof()) return true;
  if (plan.motions.of(model).stride) return model == copy && plan.motions.of(model).is_shared();
  if (model->op != copy->op || model->type != copy->type || model->kind != copy->kind ||
      model->test != copy->test || model->facts != copy->facts || plan.motions.of(copy).stride ||
      depth == kDeepest)
    return false;
  if (reads_memory(*model)) {
    const Access &first = plan.access_for(model), &other = plan.access_for(copy);
    return first.stride == stride && other.leader == first.leader &&
           other.distance == first.distance + shift * first.size() &&
           plan.loop.conditions.get(model) == nullptr && plan.loop.conditions.get(copy) == nullptr;
  }
  return model->nature() == Nature::Pure && model->left()->kind != Kind::Reference &&
         std::ranges::equal(model->inputs, copy->inputs, [&](Node* a, Node* b) {
           return is_shifted_copy(plan, a, b, shift, stride, depth + 1);
         });
}

bool is_uniform(const LoopPlan& plan, std::span<Access* const> group) {
  for (int i = 1; i < std::ssize(group); i++) {
    if (!is_shifted_copy(plan, stored_value(*group[0]->node), stored_value(*group[i]->node), i,
                         group[0]->stride))
      return false;
  }
  return group.size() > 1;
}

void group_stores(LoopPlan& plan) {
  const auto may_join = [&](const Access& access) {
    return writes_memory(*access.node) && access.group.empty() &&
           plan.loop.conditions.get(access.node) == nullptr;
  };
  for (const Access& lowest : plan.accesses) {
    ArenaVector<Access*> members;
    for (int64_t i = 0; i < std::abs(lowest.stride); i++) {
      const auto found = std::ranges::find_if(plan.accesses, [&](const Access& other) {
        return may_join(other) && other.leader == lowest.leader && other.node->type == lowest.node->type &&
               other.distance == lowest.distance + i * lowest.size();
      });
      if (found != plan.accesses.end()) members.push_back(&*found);
    }
    if (std::ssize(members) != std::abs(lowest.stride)) continue;
    for (Access* member : members) {
      member->group.assign(members.begin(), members.end());
      member->is_group_uniform = lowest.stride > 0 && is_uniform(plan, members);
    }
  }
  for (Access& access : plan.accesses) {
    if (access.group.empty()) access.group = {&access};
  }
}

Refusal plan_accesses(LoopPlan& plan) {
  for (Node* node : plan.loop.nodes()) {
    if (!reads_memory(*node) && !writes_memory(*node)) continue;
    plan.accesses.push_back(classify(plan, *node));
    if (const Refusal refusal = check(plan, plan.accesses.back())) return refusal;
    if (plan.accesses.back().pattern == Pattern::Stream && writes_memory(*node) &&
        plan.variables.is_partial.get(node) != 0)
      return Obstacle{
          "it stores a running total, for which each iteration needs the one before; work out the terms in "
          "one loop and add them up in another",
          node};
  }
  if (std::ssize(plan.accesses) > tuning::kMostVectorAccesses)
    return Obstacle{"it has too many loads and stores; split it into several loops"};
  group_stores(plan);
  return std::nullopt;
}

// --- The other nodes ---

// References never come in vectors.
Refusal check_references(const LoopPlan& plan, const Node& node) {
  const bool is_shared = plan.motions.of(&node).is_shared();
  if (is_shared || node.inputs.empty() || node.is(Proof) || reads_memory(node) || writes_memory(node))
    return std::nullopt;
  const bool is_about_objects = node.kind == Kind::Reference || node.left()->kind == Kind::Reference;
  if (!is_about_objects ||
      (node.is(Select) && node.kind != Kind::Reference && plan.motions.of(node.left()).is_shared() &&
       plan.motions.of(node.right()).is_shared()))
    return std::nullopt;
  const bool runs_as_scalars = !node.is(Select) && plan.motions.of(&node).is_recomputable &&
                               plan.loop.conditions.get(&node) == nullptr;
  return runs_as_scalars
             ? std::nullopt
             : Refusal({"it chooses among objects; keep the data in arrays of primitives", &node});
}

Refusal check_inner_loop(const LoopPlan& plan) {
  const FlatLoop& loop = plan.loop;
  if (loop.inner_test == nullptr) return std::nullopt;
  const auto is_shared = [&](const Node* value) { return plan.motions.of(value).is_shared(); };
  const bool carries_objects = std::ranges::any_of(
      loop.inner.phis, [&](const Node* phi) { return phi->kind == Kind::Reference && !is_shared(phi); });
  if (carries_objects) return Obstacle{"its inner loop goes from one object to the next"};
  if (std::ranges::count(plan.variables.all, Role::Previous, &Variable::role) != 0)
    return Obstacle{"each iteration needs a result of the one before"};
  return std::ranges::all_of(loop.inner_test->inputs, is_shared)
             ? std::nullopt
             : Refusal(
                   {"the length of its inner loop differs from one iteration to the next", loop.inner_test});
}

// An access may have lost its check because an exit of the iteration before bounds its index. Lanes would run
// it before they have tested that exit, unless the index has a stride and so the exit is decided by count.
Refusal check_exits_after_accesses(const LoopPlan& plan) {
  ArenaVector<const Node*> unbounded;
  for (const Node* phi : plan.loop.before.phis)
    if (!plan.motions.of(phi).stride) unbounded.push_back(phi);
  const Node* access = nullptr;
  for (const Node* node : plan.loop.nodes()) {
    if (node->is(Guard) && access != nullptr && plan.test_for(*node) == ExitTest::InLanes)
      return Obstacle{"its index takes long or varying steps, and it may end after using it; test first",
                      access};
    if (std::ranges::find_first_of(node->inputs, unbounded) == node->inputs.end()) continue;
    unbounded.push_back(node);
    if (may_fault(*node)) access = node;
  }
  return std::nullopt;
}

// The previous value of a lane is computed before its turn, so nothing may have had to be tested first.
Refusal plan_exits(LoopPlan& plan, ArenaVector<Node*>& tested_in_lanes) {
  const bool runs_ahead = std::ranges::count(plan.variables.all, Role::Previous, &Variable::role) != 0;
  bool has_late_exit = false;
  for (Node* node : plan.loop.nodes()) {
    if (const Refusal refusal = check_references(plan, *node)) return refusal;
    if (runs_ahead && has_late_exit && may_fault(*node))
      return Obstacle{
          "it may end early, and also needs a value from the iteration before; find the end in a loop of its "
          "own",
          node};
    if (!node->is(Guard)) continue;
    has_late_exit |= plan.test_for(*node) >= ExitTest::AtEnds;
    if (plan.test_for(*node) == ExitTest::InLanes) tested_in_lanes.push_back(node);
  }
  plan.has_exits_in_lanes = !tested_in_lanes.empty();
  return std::nullopt;
}

// --- Costs, in simple operations for one iteration ---

struct Work {
  float in_lanes = 0, as_scalars = 0;
  float mispredictions = 0;  // that only the scalar loop suffers
  bool has_scalar_lanes = false;
};

Work work_of(const LoopPlan& plan) {
  Work work;
  for (const Node* node : plan.loop.nodes()) {
    const bool counts = plan.loop.inner_test == nullptr || node->block == &plan.loop.inner;
    const float weight = counts ? 1 : 0;
    const bool is_gathered = (reads_memory(*node) && plan.access_for(node).pattern == Pattern::Scattered) ||
                             (node->is(ArrayLength) && !plan.motions.of(node).is_shared());
    if (is_gathered || (node->is(Guard) && plan.test_for(*node) == ExitTest::EachLane)) {
      work.has_scalar_lanes = true;
      work.as_scalars += weight;
    } else if (node->is(Guard)
                   ? plan.test_for(*node) == ExitTest::InLanes
                   : writes_memory(*node) || (plan.types->is_needed(node) && !plan.motions.of(node).stride)) {
      const bool is_slow = node->is(Divide) || node->is(Remainder) || node->is(SquareRoot);
      work.in_lanes += weight * (is_slow                                ? tuning::kDivisionOperations
                                 : node->is(Refine) || node->is(Narrow) ? 0
                                                                        : 1);
      if (node->is(Select) && node->is_floating()) work.mispredictions += weight * tuning::kBranchOperations;
    }
  }
  return work;
}

Refusal weigh(const LoopPlan& plan, const Work& work) {
  const auto ordered_sums =
      static_cast<float>(std::ranges::count(plan.variables.all, Role::OrderedReduction, &Variable::role));
  const bool is_ordered = ordered_sums > 0;
  const bool has_inner_sum = std::ranges::any_of(plan.loop.inner.phis, &Node::is_floating);
  const float waiting = is_ordered || has_inner_sum ? tuning::kFloatingSumOperations : 0;
  const float scalar = std::max(work.in_lanes + work.as_scalars + work.mispredictions + 1, waiting);
  const float vector = std::max(
      work.in_lanes * tuning::kVectorOperationCost / static_cast<float>(plan.lanes) +
          work.as_scalars * tuning::kGatherOperations + ordered_sums * tuning::kOrderedLaneOperations,
      plan.loop.inner_test == nullptr ? waiting : 0);
  if (work.in_lanes > 0 && vector <= scalar * tuning::kWorthwhileVectorCost) return std::nullopt;
  if (work.as_scalars > 0)
    return Obstacle{
        "most of its work is loads from scattered places; lay the data out in the order in which it is read"};
  return Obstacle{is_ordered ? "a floating-point sum must keep its order, and its terms are too cheap for "
                               "vectors to help; keep several sums, if another rounding will do"
                             : "it computes nothing that vectors would speed up"};
}

bool may_run_in_part(const LoopPlan& plan, const Work& work) {
  const auto takes_mask = [](const Access& access) {
    return access.pattern != Pattern::Stream || can_mask(lane_for(access.node->type));
  };
  const auto ignores_lanes = [](const Variable& variable) {
    return variable.role == Role::Counter || (variable.role == Role::Reduction && variable.factor == 1);
  };
  return !work.has_scalar_lanes && std::ranges::all_of(plan.accesses, takes_mask) &&
         std::ranges::all_of(plan.variables.all, ignores_lanes) &&
         (plan.loop.inner_test == nullptr || !plan.has_exits_in_lanes);
}

// A short array may well be loaded right after it is stored, above all if it is updated in place, and a load
// waits long for a masked store.
void choose_least_counts(LoopPlan& plan) {
  const auto stores_stream = [](const Access& access) {
    return access.pattern == Pattern::Stream && writes_memory(*access.node);
  };
  const bool updates_in_place =
      plan.loop.inner_test == nullptr && std::ranges::any_of(plan.accesses, [&](const Access& store) {
        return stores_stream(store) && std::ranges::any_of(plan.accesses, [&](const Access& load) {
                 return reads_memory(*load.node) &&
                        unrefined(load.node->left()) == unrefined(store.node->left());
               });
      });
  const int operations = std::max(plan.operations, 1);
  plan.fewest_iterations = plan.has_partial_rounds ? tuning::kFewestVectorIterations : plan.lanes;
  plan.fewest_in_part = 2;
  const auto is_polynomial = [](const Variable& variable) {
    return variable.role == Role::Reduction && variable.factor != 1;
  };
  if (std::ranges::any_of(plan.variables.all, is_polynomial))
    plan.fewest_iterations = std::max(plan.fewest_iterations, tuning::kFewestPolynomialIterations);
  if (plan.has_partial_rounds && plan.loop.inner_test == nullptr &&
      std::ranges::any_of(plan.accesses, stores_stream))
    plan.fewest_iterations =
        std::max(plan.fewest_iterations,
                 std::min(tuning::kFewestStoredIterations, tuning::kStalledLoadOperations / 2 / operations));
  if (!updates_in_place) return;
  plan.fewest_iterations = std::max(plan.fewest_iterations, tuning::kStalledLoadOperations / operations);
  plan.fewest_in_part = std::clamp(tuning::kStalledLoadOperations / 2 / operations, 2, plan.lanes);
}

}  // namespace

ExitTest LoopPlan::test_for(const Node& exit) const {
  const Motion left = motions.of(exit.left()), right = motions.of(exit.right());
  if (left.is_invariant() && right.is_invariant()) return ExitTest::AtEntry;
  if (loop.conditions.get(&exit) != nullptr) return ExitTest::InLanes;
  if (left.is_shared() && right.is_shared()) return ExitTest::AtEnds;
  if (exit.left()->kind == Kind::Reference) return ExitTest::EachLane;
  if (!left.stride || !right.stride) return ExitTest::InLanes;
  const bool checks_index = exit.test == kBelow && right.is_shared() && exit.right()->facts.is_non_negative();
  if (left.changes_in_inner_loop || right.changes_in_inner_loop)
    return checks_index ? ExitTest::AtEnds : ExitTest::InLanes;
  const bool meets = exit.test == kNotEqual && std::abs(*left.stride - *right.stride) == 1;
  return checks_index || meets || exit.test.relation == Relation::Less ? ExitTest::ByCount
                                                                       : ExitTest::InLanes;
}

Refusal make_plan(Graph& graph, float iterations, LoopPlan& plan) {
  ArenaVector<Node*> tested_in_lanes;
  Refusal refusal = find_variables(graph, plan.loop, plan.motions, plan.variables);
  if (!refusal) refusal = check_inner_loop(plan);
  if (!refusal) refusal = plan_accesses(plan);
  if (!refusal) refusal = check_exits_after_accesses(plan);
  if (!refusal) refusal = plan_exits(plan, tested_in_lanes);
  if (refusal) return refusal;

  plan.types = arena().create(LaneTypes(graph, plan.loop, plan.motions, plan.variables, tested_in_lanes));
  const Work work = work_of(plan);
  plan.lanes = vector_bytes() / plan.types->widest_bytes();
  if (work.has_scalar_lanes) plan.lanes = std::min(plan.lanes, tuning::kMostScalarLanes);
  plan.has_partial_rounds = may_run_in_part(plan, work);
  plan.operations = static_cast<int>(work.in_lanes + work.as_scalars * static_cast<float>(plan.lanes));
  if (plan.loop.inner_test == nullptr) {
    while (!plan.has_partial_rounds && plan.lanes > tuning::kFewestLanes &&
           2 * static_cast<float>(plan.lanes) > iterations)
      plan.lanes /= 2;
  } else if (!work.has_scalar_lanes) {
    const auto in_lanes = std::ranges::count_if(
        plan.loop.inner.phis, [&](const Node* phi) { return !plan.motions.of(phi).stride; });
    plan.parts = std::min(in_lanes > 2 ? 2 : tuning::kMaxUnrollFactor,
                          tuning::kOuterIterationsBetweenPolls / plan.lanes);
  }
  choose_least_counts(plan);
  if (plan.loop.inner_test == nullptr &&
      iterations < tuning::kShareOfFewestIterations * static_cast<float>(plan.fewest_iterations))
    return Obstacle{"it usually ends after too few iterations"};
  return weigh(plan, work);
}

}  // namespace tamp::jit::optimizer
