#include "jit/diagnostics/operand_names.h"

#include <fmt/core.h>

#include <algorithm>

#include "jit/plan/jit_record.h"
#include "jit/plan/receiver_profiles.h"
#include "jit/x64/stubs.h"
#include "runtime/inspect/bytecode_text.h"
#include "runtime/meta/class.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/linking/resolution/resolution.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit {
namespace {

using Memory = MachineInstruction::Memory;

constexpr uint64_t kLowestAddress = 1 << 16;  // Linux maps nothing below

// --- Members of the VM's structures ---

struct Member {
  std::string_view name;
  size_t offset;
  size_t bytes;
  size_t element_bytes;
};

// clang-format off
#define SCALAR(Structure, member) \
  Member{#Structure "." #member, offsetof(Structure, member), sizeof(Structure::member), 0}
#define ARRAY(Structure, member, Element) \
  Member{#Structure "." #member, offsetof(Structure, member), sizeof(Structure::member), sizeof(Element)}

constexpr Member kThreadMembers[] = {
    SCALAR(Thread, stack_limit), SCALAR(Thread, compiled_exit), SCALAR(Thread, pending_exception),
    SCALAR(Thread, java_thread), SCALAR(Thread, locks.top), SCALAR(Thread, locks.end),
    SCALAR(Thread, long_shortcut), SCALAR(Thread, buffer.top), SCALAR(Thread, buffer.limit),
    ARRAY(Thread, arguments, Slot),
};
constexpr Member kClassMembers[] = {
    SCALAR(Class, vtable), SCALAR(Class, interface_table), SCALAR(Class, interface_mask),
    SCALAR(Class, interface_id), ARRAY(Class, display, uint32_t), SCALAR(Class, display_depth),
    SCALAR(Class, state), SCALAR(Class, flags), SCALAR(Class, type), SCALAR(Class, element_type),
    SCALAR(Class, mirror), SCALAR(Class, component),
};
constexpr Member kMethodMembers[] = {SCALAR(Method, entry), SCALAR(Method, no_override.has_failed)};
// clang-format on

std::string member_name(std::span<const Member> members, size_t offset) {
  for (const Member& member : members) {
    if (offset - member.offset >= member.bytes) continue;
    if (member.element_bytes == 0) return std::string(member.name);
    return fmt::format("{}({})", member.name, (offset - member.offset) / member.element_bytes);
  }
  return {};
}

// --- Addresses ---

uint64_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// A structure itself, or one of its members.
std::string name_within(std::string whole, std::span<const Member> members, size_t offset) {
  if (offset == 0) return whole;
  const std::string member = member_name(members, offset);
  return member.empty() ? member : fmt::format("{} of {}", member, whole);
}

std::string name_in(const InlineCache& cache, std::string_view whole, uint64_t address) {
  if (address == address_of(&cache.misses)) return fmt::format("{}: misses", whole);
  for (int i = 0; i < InlineCache::kEntries; i++) {
    const InlineCache::Entry& entry = cache.entries[i];
    if (address == address_of(&entry.receiver)) return fmt::format("{}: class {}", whole, i + 1);
    if (address == address_of(&entry.target)) return fmt::format("{}: method {}", whole, i + 1);
    if (address == address_of(&entry.hits)) return fmt::format("{}: hits {}", whole, i + 1);
  }
  return {};
}

bool contains(const InlineCache& cache, uint64_t address) {
  return address - address_of(&cache) < sizeof cache;
}

std::string name_in_inline_caches(const Method& method, Method& outermost, uint64_t address) {
  const MethodProfile* profile = method.profile.load(std::memory_order_acquire);
  for (const InlineCache& cache : profile != nullptr ? profile->caches : std::span<InlineCache>())
    if (contains(cache, address)) return name_in(cache, "inline cache", address);
  const std::lock_guard guard(compiler_lock);
  for (const ReceiverProfile* own = JitRecord::of(outermost).receiver_profiles; own != nullptr;
       own = own->next)
    if (contains(own->cache, address)) return name_in(own->cache, "receivers here", address);
  return {};
}

bool uses_array(Op op) {
  return is_between(op, Op::iaload, Op::saload) || is_between(op, Op::iastore, Op::sastore) ||
         is_between(op, Op::newarray, Op::arraylength);
}

bool reads_class(const Memory& memory) {
  return memory.base != kNoRegister && !memory.has_index && memory.displacement == layout::kClass &&
         memory.bytes == sizeof(uint32_t);
}

}  // namespace

std::string_view called_stub(const MachineInstruction& instruction) {
  if (instruction.flow != MachineInstruction::Flow::Call || !instruction.memory) return {};
  return stub_name(instruction.memory->displacement);
}

OperandNames::OperandNames(const CompiledCode& code, std::span<const CallDecision> decisions) : code_(code) {
  addresses_[address_of(&code.unresolved_countdown)] = "countdown to recompiling";
  for (const Countdown& countdown : code.countdowns)
    addresses_[address_of(&countdown)] =
        countdown.bci == kMethodEntry ? "calls before optimising" : "iterations before optimising";
  for (const CallDecision& call : decisions) {
    if (call.callee == nullptr) continue;
    addresses_[address_of(call.callee)] = "method " + inspect::short_name(*call.callee);
    if (call.callee->shortcut != nullptr)
      addresses_[reinterpret_cast<uintptr_t>(call.callee->shortcut)] =
          "shortcut " + inspect::short_name(*call.callee);
  }
}

void OperandNames::begin(const CodePosition& position, bool is_cold) {
  position_ = &position;
  // An inline cache's cold path starts with the receiver's class at hand.
  if (is_cold) class_register_ = decode(position.method->code, position.bci).is_call() ? kR11 : kNoRegister;
}

void OperandNames::apply(MachineInstruction& instruction) {
  if (instruction.immediate && !address_name(*instruction.immediate, /*is_accessed=*/false).empty())
    instruction.name_last_operand(
        fmt::format("<{}>", address_name(*instruction.immediate, /*is_accessed=*/false)));

  const std::optional<Memory> memory = instruction.memory;
  if (memory && !memory->is_relative) {
    const std::string name = memory->base == kNoRegister
                                 ? address_name(memory->displacement, /*is_accessed=*/true)
                                 : offset_name(instruction, *memory);
    if (!name.empty()) instruction.name_displacement(name);
  }

  if (memory && instruction.written != kNoRegister && reads_class(*memory)) {
    class_register_ = instruction.written;
  } else if (instruction.written == class_register_) {
    class_register_ = kNoRegister;
  }
}

// An immediate that points into the middle of a structure is just a number.
const std::string& OperandNames::address_name(uint64_t address, bool is_accessed) {
  const auto [entry, is_new] = addresses_.try_emplace(address);
  std::string& name = entry->second;
  if (!is_new || address < kLowestAddress || (!is_accessed && address % alignof(void*) != 0)) return name;
  if (!stub_name(address).empty()) return name = fmt::format("stub {}", stub_name(address));

  const auto* object = reinterpret_cast<const Object*>(address);
  if (std::binary_search(code_.dependencies.begin(), code_.dependencies.end(), object))
    return name = inspect::value_text(Kind::Reference, Slot::of(object));
  if (position_ != nullptr) name = name_in_inline_caches(*position_->method, *code_.method, address);
  return name.empty() ? name = name_in_classes(address, is_accessed) : name;
}

std::string OperandNames::name_in_classes(uint64_t address, bool names_members) {
  const Class* type = classes_.owner_of(address);
  if (type == nullptr) return {};
  if (address == address_of(type->mirror)) return inspect::type_name(*type) + ".class";
  const auto members = [&](std::span<const Member> all) { return all.first(names_members ? all.size() : 0); };
  if (const size_t offset = address - address_of(type); offset < sizeof(Class))
    return name_within("class " + inspect::type_name(*type), members(kClassMembers), offset);
  const size_t offset = address - address_of(type->methods.data());
  return name_within("method " + inspect::short_name(type->methods[offset / sizeof(Method)]),
                     members(kMethodMembers), offset % sizeof(Method));
}

std::string OperandNames::offset_name(const MachineInstruction& instruction, const Memory& memory) const {
  if (memory.base == kR15) return member_name(kThreadMembers, memory.displacement);
  if (memory.base == kRbp || memory.base == kRsp || memory.bytes == 0) return {};
  if (instruction.flow == MachineInstruction::Flow::Call)
    return member_name(kMethodMembers, memory.displacement);
  if (memory.base == class_register_ && !memory.has_index)
    return member_name(kClassMembers, memory.displacement);
  if (reads_class(memory) ||
      (memory.displacement == layout::kClass && instruction.immediate && !memory.has_index))
    return "class";
  if (memory.displacement == layout::kLock && !memory.has_index &&
      instruction.text.starts_with("lock cmpxchg"))
    return "lock";
  return position_ != nullptr ? object_offset_name(memory) : "";
}

std::string OperandNames::object_offset_name(const Memory& memory) const {
  const Method& method = *position_->method;
  const Bytecode bytecode = decode(method.code, position_->bci);
  if (is_between(bytecode.op, Op::getstatic, Op::putfield)) {
    const Field* field = resolved_field(method, bytecode);
    if (field != nullptr && memory.displacement == field->offset)
      return fmt::format("{}.{}", field->holder->java_name(), field->name.text());
  } else if (uses_array(bytecode.op)) {
    if (memory.displacement == layout::kArrayLength && !memory.has_index) return "length";
    if (memory.displacement == layout::kArrayElements) return "elements";
  }
  return {};
}

}  // namespace tamp::jit
