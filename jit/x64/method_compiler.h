// The template compiler: one pass over a method's blocks, one template for each bytecode. The templates are
// in the files named below, by family. They leave it to a VirtualFrame where values are, and to Paths how
// control gets from block to block.
//
// Every template keeps one rule: it leaves its operands on the virtual stack until its last guard, so that a
// failed guard can hand the whole bytecode to the interpreter, and a collection sees them.
#pragma once

#include <algorithm>
#include <optional>

#include "jit/code/runtime_calls.h"
#include "jit/plan/inlining.h"
#include "jit/x64/compile_method.h"
#include "jit/x64/journal_writer.h"
#include "jit/x64/paths.h"
#include "jit/x64/reference_access.h"
#include "jit/x64/side_tables.h"
#include "jit/x64/stubs.h"
#include "runtime/base/check.h"
#include "runtime/base/options.h"
#include "runtime/meta/class.h"
#include "runtime/vm/linking/resolution.h"

namespace tamp::jit {

// The flags after a comparison, and what each outcome says about one of its operands.
struct Condition {
  CondCode holds;
  int operands;  // still on the stack
  Value* subject = nullptr;
  Facts if_true;
  Facts if_false;
};

// An argument for the runtime: a value on the virtual stack, or a register or immediate.
struct RuntimeArgument {
  RuntimeArgument(const Value* on_stack) : value(on_stack) {}
  RuntimeArgument(const Gp& reg) : operand(reg.r64()) {}
  RuntimeArgument(int number) : operand(Imm(number)) {}
  RuntimeArgument(const Class& type) : operand(metadata(&type)) {}
  RuntimeArgument(const Method& method) : operand(metadata(&method)) {}

  const Value* value = nullptr;
  asmjit::Operand operand;
};

// While an exception is on its way to a handler, a second one would pass that handler by.
enum class IfHeapIsFull : uint8_t { Throw, Overdraw };

class MethodCompiler {
 public:
  // A `cautious` compilation assumes nothing about a loop that its back edge would have to confirm.
  MethodCompiler(Method& method, int entry_bci, bool cautious);

  // Gives nothing if such an assumption has failed.
  std::optional<Compilation> compile(const FlowGraph& graph);

 private:
  // --- method_compiler.cpp: the prologue, and the walk over blocks and bytecodes ---
  Scope make_scope(Method& method, const FlowGraph& graph, int first_local, Join* after_call);
  void prologue();
  void receive_arguments();
  void receive_interpreted_frame();
  void epilogue(bool throwing);
  void compile_scope();
  void place_block(int index);
  void enter(Join& join);
  void compile_block(int index);
  void compile_bytecode();
  void load_local();
  void store_local();
  void load_constant();
  Value* object_constant(Object* object) { return frame_.constant(Kind::Reference, Slot::of(object).bits); }
  const Bytecode& bytecode() const { return scope_->bytecode; }
  const Position* position(Scope& scope);
  static bool allows(Optimization optimization) { return options.jit.allows(optimization); }

  // --- For listings and logs ---
  void note(StepType step) { journal_.step(*scope_, step); }
  void note_call(const Method& callee, CallOutcome outcome, const char* reason) {
    journal_.decision(*scope_, &callee, outcome, reason);
  }

  // --- loop_headers.cpp ---
  void compile_hoistable_arithmetic();
  void compute_or_recall();
  Value* held(const Value* value);
  Value* bound_counter(const Loop& loop);
  ArenaVector<CountedAccesses::Range> guard_ranges(const Loop& loop, Value* limit);
  void sum_in_scratch(Value* first, Value* second, int constant);
  void enter_loop(Join& join, const Loop& loop);
  ArenaVector<int> favourite_slots(const Join& join, const Loop& loop, std::span<const int> changing) const;
  const Value* assume_counter_facts(const Loop& loop, const Snapshot& entry, Snapshot& header);

  // --- branch_templates.cpp ---
  void compare_and_branch();
  Condition compare_integers(Op branch, Value* left, Value* right, int operands);
  Condition compare_floating(Op branch, int if_unordered);
  void three_way_compare(int if_unordered);
  void branch(const Condition& condition, int first_bci);
  void branch_known(bool taken, int operands);
  bool select(CondCode condition, Edge& taken, Edge& not_taken);
  void table_or_lookup_switch();
  void search_cases(const SwitchTable& table, const Gp& key, std::span<const Label> targets, int first,
                    int end);
  void return_from_method();

  // --- guards.cpp: checks, and the ways out of compiled code ---
  template <auto Function, typename... Arguments>
  void call_runtime(const Arguments&... arguments);
  template <auto Function, typename... Arguments>
  void try_runtime(const Arguments&... arguments);
  template <auto Function, typename... Arguments>
  void throw_by(const Arguments&... arguments);
  template <auto Function, typename... Arguments>
  Label cold_throw(const Arguments&... arguments);
  void call_stub(const Stub& stub, std::initializer_list<RuntimeArgument> arguments);
  Value* runtime_result(int operands, Kind kind, const Facts* facts = &kNoFacts);
  // A Class or a Method is no root, and its address fits an int.
  Value* metadata_result(int operands) { return runtime_result(operands, Kind::Int); }
  void leave_to_interpreter(ExitReason reason);
  void call_exit_stub(ExitReason reason);
  void fail_guard_once();
  Label cold_exit(ExitReason reason);
  void null_check(Value* object);
  void null_check_by_next_access(Value* object, Reg reg, size_t offset);
  void poll(std::optional<Label> if_thrown = {});
  void ensure_initialized(Class& type);

  // --- exception_templates.cpp ---
  Label exception_target(Scope* from);
  Label exception_target() { return exception_target(scope_); }
  void throw_object();
  void compile_dispatch();
  void enter_handler(const ExceptionHandler& handler, int block);
  void compile_unwind();
  void lock_if_synchronized();
  void lock(Value* object);
  void unlock(Value* object, Scope* failure_goes_to);
  void monitor_instruction();

  // --- integer_templates.cpp and floating_templates.cpp ---
  Kind operand_kind() const { return kind_of(type_of(info(bytecode().op).pops.front())); }
  Kind result_kind() const { return kind_of(type_of(info(bytecode().op).pushes.front())); }
  bool fold_integers();
  void integer_binary(InstId instruction);
  void integer_multiply();
  void integer_negate();
  void shift(InstId instruction, InstId flagless_form);
  void divide(bool remainder);
  void divide_by_power_of_two(bool remainder, int64_t divisor);
  void divide_by_constant(bool remainder, int64_t divisor);
  void increment_local();
  void convert_integer();
  void narrow(Type type);
  void floating_binary(InstId for_float, InstId for_double);
  void floating_sign(InstId instruction, bool keeps_magnitude_only);
  void floating_remainder();
  void convert_to_floating();
  void truncate_to_integer();

  // --- memory_templates.cpp and allocation_templates.cpp ---
  void field_instruction();
  void get_field(const Field& field);
  void put_field(const Field& field);
  void put_reference_field(const Field& field, Value* holder, Value* content);
  Mem field_address(const Field& field, Value* object);
  Value* constant_content(const Field& field, const Value* object);
  void remember_field(const Field& field, Value* object, Value* content);
  Reg result_register(Kind kind, Value* base);
  void array_length();
  void array_load();
  void array_store();
  Mem checked_element(Value* array, Value* index, Type type);
  void check_array_store(Value* array, Value* element);
  void load_as(Type type, Reg to, Mem from);
  asmjit::Operand storable(Type type, Value* value);
  void store_as(Type type, Mem to, const asmjit::Operand& value);
  void write_barrier(Value* holder, const Mem& place, const Value* content, bool may_have_cards);
  void full_fence();
  void new_object();
  void allocate_object(Class& type, int operands);
  Reg allocate_plainly(Class& type, IfHeapIsFull if_full = IfHeapIsFull::Throw);
  void new_array();
  void allocate_array(Class& array_class, int operands, Value* original = nullptr);
  void copy_granules(const Gp& from, const Gp& to, const Gp& bytes);
  void clone_array(Class& array_class);
  void new_multi_array();
  void take_from_buffer(const Gp& object, const asmjit::Operand& bytes, const Class& type, Label if_short);

  // --- escapes.cpp: objects that are allocated late, or never ---
  bool put_off_allocation(const Facts* facts, int operands);
  void escape(Value* object, IfHeapIsFull if_full = IfHeapIsFull::Throw);
  void escape_from(int first_slot);
  void escape_if_carried(Value* object, int local);
  void reconcile_objects(Join& join);

  // --- type_templates.cpp ---
  void check_cast();
  void instance_of();
  void instance_of(Class& type, int operands);
  void test_subtype(const Gp& object, const Class& type, Reg spare);
  void compare_class(Value* object, const Class& type);
  void learn_type(Value* object, Class& type, bool is_exact);

  // --- call_templates.cpp: choosing the callee ---
  void invoke();
  void dispatch(CallTarget target, Join& after);
  bool call_if_not_overridden(Method& method, Value* receiver, Join& after);
  bool call_likely_receivers(const CallTarget& target, Value* receiver, Join& after);
  void call_method(Method& callee, Join& after);
  bool call_intrinsic(const Method& callee);
  void call_method_handle_primitive(Method& primitive, Join& after);
  bool inline_call(Method& callee, Join& after);
  InlineDecision consider_inlining(Method& callee, float frequency) const;

  // --- call_sequences.cpp: real calls ---
  void pass_arguments(int slots, bool callee_on_top = false, int in_registers = kRegisterArguments);
  void finish_call(std::string_view descriptor);
  void call_entry(const asmjit::Operand& entry);
  void take_result(std::string_view descriptor);
  void begin_dispatch(const CallTarget& target);
  void call_direct(Method& callee);
  void call_shortcut(Method& callee);
  void call_through_cache(const CallTarget& target);
  void call_through_table(const CallTarget& target);
  void look_up_in_table(const CallTarget& target);
  void call_selected_by_runtime(int slots, std::string_view descriptor);

  // --- intrinsic_templates.cpp and unsafe_templates.cpp: each says whether it has handled the call ---
  bool intrinsic(const Method& callee);
  bool class_intrinsic(Intrinsic which);
  bool integer_intrinsic(Intrinsic which);
  bool floating_intrinsic(const Method& callee);
  bool unsafe_intrinsic(const Method& callee);
  bool check_index();
  bool clone();
  bool call_site_target(const Method& getter);
  void get_class();
  void bytes_equal();
  void identity_hash();
  void integer_min_max(CondCode takes_second);
  void floating_min_max(bool is_max);
  void utf16_access(bool stores);
  Mem unsafe_address(int values);
  void unsafe_compare_and_swap(bool gives_old_value);

  // --- unresolved_templates.cpp ---
  void unresolved_instruction();
  bool expects_not_to_run() const;
  void count_unresolved_use();
  void unresolved_type_test();
  void unresolved_field(Type type);

  Method& method_;
  const int entry_bci_;
  const bool cautious_;
  MetadataArena& memory_;
  CompiledCode& code_;
  Assembler as_;
  VirtualFrame frame_{as_};
  Peeling peeling_{frame_, !cautious_ && allows(Optimization::LoopPeeling)};
  Paths paths_{as_, frame_, peeling_};
  SideTables tables_{as_, frame_};
  JournalWriter journal_{method_, as_, frame_};

  Scope* scope_ = nullptr;
  Label throw_to_caller_;
  size_t frame_size_operand_ = 0;
  InlinedBytes inlined_;
  // The operands are still those of the invoke instruction: no method handle primitive has taken one.
  bool bytecode_calls_directly_ = false;
};

template <typename... Parameters>
constexpr size_t runtime_arity(Result<Slot> (*)(Thread&, Parameters...)) {
  return sizeof...(Parameters);
}

// "poll" for runtime::poll, as the compiler spells it.
template <auto Function>
constexpr std::string_view runtime_name() {
  constexpr std::string_view kNamespace = "runtime::";
  const std::string_view signature = __PRETTY_FUNCTION__;
  const std::string_view name = signature.substr(signature.find(kNamespace) + kNamespace.size());
  return name.substr(0, name.find_first_of("<;]"));
}

// Keeps every register but the scratch ones. The result is in kScratch, and the carry flag is set if it
// threw.
template <auto Function, typename... Arguments>
void MethodCompiler::call_runtime(const Arguments&... arguments) {
  static_assert(runtime_arity(Function) == sizeof...(Arguments));
  static const Stub& stub = make_runtime_stub(reinterpret_cast<const void*>(Function), sizeof...(Arguments),
                                              runtime_name<Function>());
  call_stub(stub, {RuntimeArgument(arguments)...});
}

template <auto Function, typename... Arguments>
void MethodCompiler::try_runtime(const Arguments&... arguments) {
  call_runtime<Function>(arguments...);
  as_.jc(exception_target());
}

// Calls a function that always throws.
template <auto Function, typename... Arguments>
void MethodCompiler::throw_by(const Arguments&... arguments) {
  call_runtime<Function>(arguments...);
  as_.jmp(exception_target());
}

// The same in a cold path.
template <auto Function, typename... Arguments>
Label MethodCompiler::cold_throw(const Arguments&... arguments) {
  const Label start = as_.new_label();
  const ColdPath cold(as_, start);
  throw_by<Function>(arguments...);
  return start;
}

}  // namespace tamp::jit
