#include "jit/diagnostics/call_remarks.h"

#include <fmt/core.h>

#include "jit/plan/inlining.h"
#include "runtime/inspect/bytecode_text.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"

namespace tamp::jit {
namespace {

constexpr const char* kSplitCallee = "Move its rare paths into another method, or move the loop into it.";
constexpr std::pair<std::string_view, const char*> kAdviceByReason[] = {
    {kCalleeIsTooLarge, kSplitCallee},
    {kCalleeHasMuchCode, kSplitCallee},
    {kCallerIsTooLarge, "Move the hot loop into a small method of its own."},
    {kInliningIsRuledOut, "Remove that option."},
};

const CodePosition* outside_library(const CodePosition* position) {
  while (position->caller != nullptr && position->method->holder->loader->is_privileged)
    position = position->caller;
  return position;
}

}  // namespace

// What the templates do not inline, the optimiser still may.
std::optional<inspect::Remark> remark_on(const CallDecision& call, Tier tier) {
  using inspect::Remark;
  if (call.outcome != CallOutcome::Called) return std::nullopt;
  if (std::string_view(call.reason) == kCallIsMegamorphic) {
    return Remark{
        Remark::Kind::MegamorphicCall, call.position,
        fmt::format("The call to {} is megamorphic: it meets more than two classes, so it is not inlined.",
                    inspect::short_name(*call.callee)),
        "Group the objects by class and give each class its own loop, or use one class with a switch."};
  }
  if (std::string_view(call.reason) == kTargetIsNotConstant && tier == Tier::Optimizer) {
    return Remark{
        Remark::Kind::UninlinedCall, outside_library(call.position),
        "The call through a method handle is not inlined: its target is not a constant.",
        "Keep the handle in a static final field, and do not keep changing the target of a call site."};
  }
  for (const auto& [reason, advice] : kAdviceByReason) {
    if (tier != Tier::Optimizer || reason != call.reason) continue;
    return Remark{
        Remark::Kind::UninlinedCall, call.position,
        fmt::format("The call to {} is not inlined: {}.", inspect::short_name(*call.callee), reason), advice};
  }
  return std::nullopt;
}

}  // namespace tamp::jit
