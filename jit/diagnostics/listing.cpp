// Walks each section's instructions and the compiler's steps side by side.
#include "jit/diagnostics/listing.h"

#include <fmt/core.h>

#include <cstring>
#include <map>

#include "jit/code/deoptimization.h"
#include "jit/diagnostics/operand_names.h"
#include "runtime/base/check.h"
#include "runtime/inspect/bytecode_text.h"
#include "runtime/meta/method.h"

namespace tamp::jit {
namespace {

using inspect::ListingLine;
using MachineFlow = MachineInstruction::Flow;

constexpr size_t kCommentColumn = 44;
constexpr const char* kThrowLabel = "throw";

std::string register_name(Reg reg, Kind kind) {
  constexpr std::string_view kFirstEight[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
  if (is_xmm(reg)) return fmt::format("xmm{}", reg - kXmm0);
  if (reg >= kR8) return fmt::format("r{}{}", int{reg}, kind == Kind::Int ? "d" : "");
  return fmt::format("{}{}", kind == Kind::Int ? 'e' : 'r', kFirstEight[reg]);
}

std::string place_text(const LocalPlace& local) {
  const Place place = local.place;
  if (local.unallocated != nullptr) return "= an unallocated " + inspect::type_name(*local.unallocated);
  if (place.is_nowhere()) return "= " + inspect::value_text(local.kind, local.constant);
  const std::string cell = fmt::format("[rbp{}]", cell_offset(place.cell));
  if (!place.in_register()) return "in " + cell;
  return "in " + register_name(place.reg, local.kind) + (place.in_cell() ? " and " + cell : "");
}

std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
  return text;
}

class Lister {
 public:
  Lister(const CompiledCode& code, const CompilationNotes& notes)
      : code_(code),
        notes_(notes),
        data_start_(notes.section_ends[kCodeSections - 1]),
        instructions_(disassemble({code.start, data_start_}, 0)),
        names_(code, notes.decisions) {}

  std::vector<ListingLine> list();

 private:
  struct Label {
    std::string name;
    std::string meaning;  // of a jump to it
  };

  void find_labels();
  void find_cases(uint64_t table);
  Label label_for(size_t index) const;

  void list_section(int section);
  void list_step(const Step& step);
  void list_locals(const Step& step);
  bool list_label();
  void list_instructions(uint32_t end);
  std::string link_and_comment(MachineInstruction& instruction) const;
  std::string data_comment(const MachineInstruction::Memory& memory) const;

  void add_bytecode(const CodePosition& position) {
    lines_.push_back(
        {ListingLine::Kind::Bytecode, inspect::bytecode_text(*position.method, position.bci), &position});
  }
  void add_remark(std::string text, const CodePosition* position = nullptr) {
    lines_.push_back({ListingLine::Kind::Remark, std::move(text), position});
  }

  const CompiledCode& code_;
  const CompilationNotes& notes_;
  const uint32_t data_start_;
  std::vector<MachineInstruction> instructions_;
  OperandNames names_;
  std::map<uint64_t, Label> labels_;
  std::map<uint64_t, std::vector<uint64_t>> jump_tables_;

  std::vector<ListingLine> lines_;
  size_t labelled_ = 0;  // the instruction whose label was listed last
  bool follows_join_ = false;
  size_t next_ = 0;  // instruction
  // What the reader has been told of each local since the last join, for each depth of inlining.
  std::vector<std::map<int, std::string>> shown_;
};

std::vector<ListingLine> Lister::list() {
  lines_.reserve(instructions_.size() + 2 * notes_.steps.size());
  find_labels();
  add_remark(code_.entry_bci == kMethodEntry ? "entry: make the frame, take the arguments, check the stack"
                                             : "entry: make the frame, take over the locals");
  list_section(0);
  add_remark("cold paths");
  for (int section = 1; section < kCodeSections; section++) list_section(section);
  return std::move(lines_);
}

// --- Labels ---

void Lister::find_labels() {
  for (const MachineInstruction& instruction : instructions_) {
    const auto& memory = instruction.memory;
    if (memory && memory->is_relative && memory->bytes == 0) find_cases(memory->displacement);
    if (!instruction.target) continue;
    Label& label = labels_[*instruction.target];
    if (*instruction.target <= instruction.address && instruction.address < code_.hot_size)
      label.name = "loop";
  }
  for (const NullTrap& trap : code_.null_traps) labels_[trap.handler];

  std::map<std::string, int> counts;
  for (size_t i = 0; i < instructions_.size(); i++) {
    const auto found = labels_.find(instructions_[i].address);
    if (found == labels_.end()) continue;
    Label& label = found->second;
    if (label.name.empty()) label = label_for(i);
    if (label.name != kThrowLabel) label.name += fmt::format("_{}", ++counts[label.name]);
  }
}

// A jump table ends at the next piece of data, or at the padding before that.
void Lister::find_cases(uint64_t table) {
  uint64_t end = code_.size;
  for (const MachineInstruction& instruction : instructions_) {
    const auto& memory = instruction.memory;
    if (memory && memory->is_relative && static_cast<uint64_t>(memory->displacement) > table)
      end = std::min<uint64_t>(end, memory->displacement);
  }
  for (uint64_t entry = table; entry + sizeof(int32_t) <= end; entry += sizeof(int32_t)) {
    int32_t distance = 0;
    std::memcpy(&distance, code_.start + entry, sizeof distance);
    if (distance >= 0) break;  // padding
    jump_tables_[table].push_back(table + distance);
    labels_[table + distance];
  }
}

// A cold path is named after the stub that it leads to.
Lister::Label Lister::label_for(size_t index) const {
  if (instructions_[index].address < code_.hot_size) return {"L"};
  const Step& last_step = notes_.steps.back();
  if (last_step.type == StepType::Throw && instructions_[index].address == last_step.offsets[1])
    return {kThrowLabel};
  while (index + 1 < instructions_.size() && instructions_[index].flow == MachineFlow::Next) index++;
  const MachineInstruction& last = instructions_[index];
  if (const Exit* exit = code_.exit_at(code_.start + last.end); exit && !is_at_site(exit->reason))
    return {"exit", fmt::format("guard: to the interpreter if {}", describe(exit->reason))};
  return {std::string(called_stub(last).empty() ? "cold" : called_stub(last))};
}

// --- Steps ---

void Lister::list_section(int section) {
  list_instructions(notes_.steps.front().offsets[section]);  // those of the entry
  const CodePosition* introduced = nullptr;
  for (size_t i = 0; i < notes_.steps.size(); i++) {
    const Step& step = notes_.steps[i];
    const uint32_t end = notes_.end_of(i, section);
    if (step.section == section) {
      list_step(step);
      introduced = nullptr;
    } else if (step.offsets[section] == end) {
      continue;
    } else if (std::exchange(introduced, step.position) != step.position) {
      add_bytecode(*step.position);  // whose cold path this is
    }
    names_.begin(*step.position, section != 0);
    list_instructions(end);
  }
}

void Lister::list_step(const Step& step) {
  const CodePosition* at = step.position;
  switch (step.type) {
    case StepType::Block: follows_join_ = true; return;
    case StepType::Bytecode:
      if (std::exchange(follows_join_, false) && list_label()) shown_.clear();
      list_locals(step);
      return add_bytecode(*at);
    case StepType::Guard: return add_remark("guard: " + guard_text(notes_.decisions[step.decision]), at);
    case StepType::Decision: {
      const CallDecision& call = notes_.decisions[step.decision];
      shown_.resize(inlining_depth(*at) + 1);  // an inlined method starts afresh
      return add_remark(fmt::format("{}: {}", outcome_text(call), call.reason), at);
    }
    case StepType::Return:
      return add_remark("end of the inlined body, back in " + inspect::short_name(*at->method), at);
    case StepType::Dispatch:
      return add_remark(fmt::format("find the handler that covers bci {}", at->bci), at);
    case StepType::Throw: return add_remark("pass the exception to the caller");
    case StepType::Progress: UNREACHABLE();
  }
}

// All of them after a join, and otherwise those that have moved.
void Lister::list_locals(const Step& step) {
  if (step.locals.empty()) return;
  shown_.resize(inlining_depth(*step.position) + 1);
  std::map<int, std::string>& shown = shown_.back();
  const bool shows_all = shown.empty();
  std::vector<std::string> parts;
  for (const LocalPlace& local : step.locals) {
    std::string name = inspect::local_name(*step.position->method, local.local, step.position->bci);
    if (name.empty()) name = fmt::format("local {}", local.local);
    const std::string text = fmt::format("{} {}", name, place_text(local));
    if (std::exchange(shown[local.local], text) != text) parts.push_back(text);
  }
  if (!parts.empty()) add_remark((shows_all ? "locals: " : "now ") + joined(parts), step.position);
}

// --- Instructions ---

// Says whether the next instruction has one.
bool Lister::list_label() {
  if (next_ == instructions_.size() || !labels_.contains(instructions_[next_].address)) return false;
  if (std::exchange(labelled_, next_) != next_) add_remark(labels_[instructions_[next_].address].name + ":");
  return true;
}

void Lister::list_instructions(uint32_t end) {
  for (; next_ < instructions_.size() && instructions_[next_].address < end; next_++) {
    MachineInstruction& instruction = instructions_[next_];
    const auto offset = static_cast<uint32_t>(instruction.address);
    list_label();
    names_.apply(instruction);
    const std::string comment = link_and_comment(instruction);
    lines_.push_back({.kind = ListingLine::Kind::Instruction,
                      .text = comment.empty()
                                  ? std::move(instruction.text)
                                  : fmt::format("{:{}} ; {}", instruction.text, kCommentColumn, comment),
                      .offset = offset});
  }
}

// Puts labels in place of offsets in the code.
std::string Lister::link_and_comment(MachineInstruction& instruction) const {
  if (instruction.target) {
    const Label& label = labels_.at(*instruction.target);
    instruction.name_last_operand(label.name);
    if (instruction.flow != MachineFlow::Branch) return {};
    if (instructions_[next_ - 1].flow != MachineFlow::Call) return label.meaning;
    return instruction.text.starts_with("jb") ? "if it threw" : "unless it threw";
  }
  if (instruction.memory && instruction.memory->is_relative) {
    instruction.name_displacement(instruction.memory->bytes == 0 ? "jump table" : "constant");
    return data_comment(*instruction.memory);
  }
  if (const NullTrap* trap = code_.null_trap_at(code_.start + instruction.address))
    return "null check: a fault goes to " + labels_.at(trap->handler).name;
  if (const Exit* exit = code_.exit_at(code_.start + instruction.end); exit && !is_at_site(exit->reason))
    return describe(exit->reason);
  return {};
}

std::string Lister::data_comment(const MachineInstruction::Memory& memory) const {
  if (const auto table = jump_tables_.find(memory.displacement); table != jump_tables_.end()) {
    std::vector<std::string> targets;
    for (const uint64_t target : table->second) targets.push_back(labels_.at(target).name);
    return joined(targets);
  }
  Slot constant = {};
  std::memcpy(&constant, code_.start + memory.displacement, sizeof constant);
  if (memory.bytes > static_cast<int>(sizeof constant)) return fmt::format("{:#x}", constant.bits);  // a mask
  return inspect::value_text(constant.bits <= UINT32_MAX && constant.bits != 0 ? Kind::Float : Kind::Double,
                             constant);
}

// A bar for each inlined method around the position.
std::string margin_of(const CodePosition* position) {
  std::string margin;
  for (int depth = position != nullptr ? inlining_depth(*position) : 0; depth > 0; depth--) margin += "| ";
  return margin;
}

}  // namespace

std::vector<ListingLine> make_listing(const CompiledCode& code, const CompilationNotes& notes) {
  return Lister(code, notes).list();
}

std::string listing_text(const std::vector<ListingLine>& lines) {
  std::string text;
  std::string margin;
  std::string source_line;
  for (const ListingLine& line : lines) {
    const CodePosition* at = line.position;
    if (line.kind == ListingLine::Kind::Instruction) {
      text += fmt::format("{:04x}  {}        {}\n", line.offset, margin, line.text);
    } else if (at == nullptr) {
      const bool is_label = line.text.ends_with(':');
      if (!is_label) margin = source_line = "";
      text += is_label ? fmt::format("      {}      {}\n", margin, line.text)
                       : fmt::format("--- {}\n", line.text);
    } else if (margin = margin_of(at); line.kind == ListingLine::Kind::Remark) {
      text += fmt::format("      {}      ; {}\n", margin, line.text);
    } else {
      const std::string here = margin + inspect::source_position(*at->method, at->bci);
      if (std::exchange(source_line, here) != here) text += fmt::format("      {}\n", here);
      text += fmt::format("      {}{:4}: {}\n", margin, at->bci, line.text);
    }
  }
  return text;
}

std::string outcome_text(const CallDecision& call) {
  constexpr std::string_view kVerbs[] = {"inlined", "intrinsic", "called", "left out"};
  const std::string_view verb = kVerbs[static_cast<int>(call.outcome)];
  if (call.callee == nullptr) {
    const Method& caller = *call.position->method;
    const int index = decode(caller.code, call.position->bci).operand;
    return "unresolved " + inspect::constant_text(caller.version(), index);
  }
  const std::string size = call.callee->has_code() ? fmt::format(" ({} B)", call.callee->code.size()) : "";
  return fmt::format("{} {}{}", verb, call.callee->qualified_name(), size);
}

std::string guard_text(const CallDecision& call) {
  if (call.receiver == nullptr) return "the method is not overridden";
  return "the receiver's class is " + inspect::type_name(*call.receiver);
}

}  // namespace tamp::jit
