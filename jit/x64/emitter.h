// What the emitters in emit/ need from a compiler. An emitter writes one register-level sequence, for both
// compilers.
//
// Invariant: an emitter changes only the flags, r11, xmm15 and the registers that it is given as results or
// spares. None of its operands may be r11 or xmm15, unless its comment says so.
//
// One that takes an Emitter may call the runtime, and so come to a safepoint. The references among its
// operands must then count as live, and its result must not. One that takes only the Assembler calls nothing.
#pragma once

#include <initializer_list>
#include <string_view>

#include "jit/code/compiled_code.h"
#include "jit/code/runtime_calls.h"
#include "jit/x64/assembler.h"
#include "jit/x64/location.h"
#include "jit/x64/stubs.h"

namespace tamp::jit {

// Only the last argument of a call may be the scratch register.
struct RuntimeArgument {
  RuntimeArgument(Reg reg) : operand(is_xmm(reg) ? asmjit::Operand(xmm(reg)) : gp64(reg)) {}
  RuntimeArgument(const Gp& reg) : operand(reg.r64()) {}
  RuntimeArgument(const Xmm& reg) : operand(reg) {}
  RuntimeArgument(const Mem& memory) : operand(memory) {}  // of four or eight bytes, and not relative to rsp
  RuntimeArgument(const Imm& bits) : operand(bits) {}
  RuntimeArgument(int number) : operand(Imm(number)) {}
  RuntimeArgument(const Class& type) : operand(metadata(&type)) {}
  RuntimeArgument(const Method& method) : operand(metadata(&method)) {}
  RuntimeArgument(Location location);

  asmjit::Operand operand;
};

// What a compiler knows about a reference that it passes to an emitter.
enum class Nullness : uint8_t { MayBeNull, NotNull };

class Emitter {
 public:
  explicit Emitter(Assembler& assembler) : as(assembler) {}

  // Calls a function of runtime_calls.h. It keeps every register but the scratch ones, though only the low 64
  // bits of an XMM register. The result is in kScratch, and the carry flag is set if the function threw.
  template <auto Function, typename... Arguments>
  void call_runtime(const Arguments&... arguments);
  virtual void call_stub(const Stub& stub, std::initializer_list<RuntimeArgument> arguments);

  // Each adds a site to the SideTables for the call that has just been emitted: its position and its live
  // references. No register outlives a call to Java.
  virtual void record_runtime_call() = 0;
  virtual void record_java_call() = 0;
  // Adds an exit for the last site, so that the frame can be deoptimised there.
  virtual void describe_site(ExitReason reason) = 0;

  Assembler& as;

 protected:
  ~Emitter() = default;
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

template <auto Function>
const Stub& runtime_stub() {
  static constinit LazyStub stub;
  return stub.get([]() -> const Stub& {
    return make_runtime_stub(reinterpret_cast<const void*>(Function), runtime_arity(Function),
                             runtime_name<Function>());
  });
}

template <auto Function, typename... Arguments>
void Emitter::call_runtime(const Arguments&... arguments) {
  static_assert(runtime_arity(Function) == sizeof...(Arguments));
  call_stub(runtime_stub<Function>(), {RuntimeArgument(arguments)...});
}

}  // namespace tamp::jit
