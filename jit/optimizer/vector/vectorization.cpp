// Runs the iterations of a loop side by side, in the lanes of vectors.
//
//   for (; i < n; i++) a[i] = b[i] * k;      mostly does      a[i..i + 16) = b[i..i + 16) * k; i += 16;
//
// flat_loop.h turns the body into straight code, loop_plan.h decides how lanes can run that, and
// vector_path.h writes the code. Where an inner loop must keep the order of a sum, it takes the loop around
// that instead.
#include <fmt/core.h>

#include "jit/optimizer/graph/loop_copier.h"
#include "jit/optimizer/passes/innermost_loops.h"
#include "jit/optimizer/remarks.h"
#include "jit/optimizer/vector/instruction_set.h"
#include "jit/optimizer/vector/overlap.h"
#include "jit/optimizer/vector/vector_path.h"
#include "runtime/base/log.h"
#include "runtime/base/options.h"
#include "runtime/inspect/bytecode_text.h"

namespace tamp::jit::optimizer {
namespace {

std::string line_of(const Position& position) {
  return inspect::source_position(*position.method, position.bci);
}

void report(const Graph& graph, const Position& loop, std::string_view outcome) {
  if (!options.jit.log_loops) return;
  const std::string inlined =
      loop.method != &graph.method ? " inlined in " + inspect::short_name(graph.method) : "";
  jit_log.write(fmt::format("[jit] loop {} ({}){}: {}\n", inspect::short_name(*loop.method), line_of(loop),
                            inlined, outcome));
}

std::string with_cause(std::string_view text, const Node* cause) {
  std::string whole(text);
  if (cause != nullptr && cause->is(Opcode::Call))
    whole += ", " + inspect::short_name(*cause->callee().target.method);
  return cause != nullptr && cause->position != nullptr
             ? fmt::format("{} ({})", whole, line_of(*cause->position))
             : whole;
}

std::string describe(const Obstacle& obstacle) {
  return "not vectorised: " + with_cause(obstacle.text, obstacle.cause);
}

// The profiler hears only of what the user can change.
void tell_profiler(Graph& graph, const Loop& loop, const Obstacle& obstacle) {
  const std::string_view text = obstacle.text;
  const size_t end = text.find("; ");
  if (!inspect::is_recording() || end == std::string_view::npos) return;
  std::string advice = fmt::format("{}.", text.substr(end + 2));
  advice.front() = static_cast<char>(std::toupper(advice.front()));
  remark_on_scalar_loop(graph, loop, *poll_of(loop).position, with_cause(text.substr(0, end), obstacle.cause),
                        advice);
}

// One way to vectorise a loop.
class Attempt {
 public:
  Attempt(Graph& graph, const Loop& loop, const Loop* inner, RarePaths rare_paths)
      : graph_(graph), loop_(loop), flat_(graph) {
    // Other passes blame the position of the loop's poll.
    if (rare_paths == RarePaths::Exits && options.jit.allows(Optimization::Speculation))
      guess_ = loop.header->end->position;
    if (guess_ != nullptr && graph.has_failed(*guess_))
      refusal_ = {"a path that was rare at first is now common"};
    else if (loop.iterations < tuning::kIterationsBeforeVectors)
      refusal_ = {"it usually ends after a few iterations"};
    else if (code_size(loop) > tuning::kMaxVectorizedNodes)
      refusal_ = {"its body is too large; split it into several loops"};
    else
      refusal_ = flatten(graph, loop, inner, rare_paths, flat_);
    if (refusal_) return;
    LoopPlan& plan = plan_.emplace(graph, flat_);
    refusal_ = make_plan(graph, loop.iterations, plan);
    if (!refusal_) refusal_ = check_overlaps(plan);
  }

  const Refusal& refusal() const { return refusal_; }
  bool keeps_order() const {
    return !refusal_ && plan_ &&
           std::ranges::count(plan_->variables.all, Variable::Role::OrderedReduction, &Variable::role) != 0;
  }

  bool carry_out() {
    if (refusal_ || !plan_) return false;
    const Position& position = *poll_of(loop_).position;
    if (!add_vector_path(graph_, loop_, *plan_, guess_)) {
      refusal_ = {"this processor has no vector instructions for one of its operations"};
      return false;
    }
    report(graph_, position,
           fmt::format("vectorised, {} lanes of {} bits with {}{}", plan_->lanes,
                       CHAR_BIT * plan_->types->widest_bytes(), has_avx512() ? "AVX-512" : "AVX2",
                       flat_.inner_test != nullptr ? ", each with its own inner loop" : ""));
    return true;
  }

 private:
  Graph& graph_;
  const Loop& loop_;
  FlatLoop flat_;
  std::optional<LoopPlan> plan_;
  Refusal refusal_;
  const Position* guess_ = nullptr;  // that the rare paths stay rare
};

bool vectorize_outer_loop(Graph& graph, const Loop& inner) {
  const Loop* outer = inner.outer;
  const auto is_in_either = [&](const Block* block) { return block->loop == outer || block->loop == &inner; };
  if (outer == nullptr || !has_poll(*outer) || !std::ranges::all_of(outer->blocks, is_in_either))
    return false;
  Attempt attempt(graph, *outer, &inner, RarePaths::Exits);
  if (attempt.carry_out()) return true;
  if (const Refusal& refusal = attempt.refusal())
    report(graph, *poll_of(*outer).position, describe(*refusal));
  return false;
}

bool vectorize(Graph& graph, const Loop& loop) {
  const Position& position = *poll_of(loop).position;
  if (vector_bytes() == 0) {
    report(graph, position, describe({"the processor has no AVX2, or an option has switched vectors off"}));
    return false;
  }
  Attempt whole(graph, loop, nullptr, RarePaths::Kept);
  const bool prefers_outer = whole.keeps_order() || loop.iterations < tuning::kIterationsBeforeInnerVectors;
  if (prefers_outer && vectorize_outer_loop(graph, loop)) return true;
  if (whole.carry_out() || Attempt(graph, loop, nullptr, RarePaths::Exits).carry_out()) return true;
  if (!prefers_outer && vectorize_outer_loop(graph, loop)) return true;
  if (const Refusal& refusal = whole.refusal()) {
    report(graph, position, describe(*refusal));
    tell_profiler(graph, loop, *refusal);
  }
  return false;
}

}  // namespace

// Many of the tests at an entry follow from the others.
bool vectorize_loops(Graph& graph) {
  if (!change_innermost_loops(graph, vectorize)) return false;
  if (options.jit.allows(Optimization::Conditions)) propagate_branches(graph);
  return true;
}

}  // namespace tamp::jit::optimizer
