// Converts a RunProfile to and from JSON. The library compiles slowly, so few files include this.
#pragma once

#define JSON_NO_IO  // or libjvm.so would set up the C++ streams at every start
#include <nlohmann/json.hpp>

#include "runtime/inspect/run_profile.h"

#define JSON_FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE
// The same, after a list in brackets of the fields that an older file of this version may lack.
#define JSON_FIELDS_AND_OPTIONAL(Type, optional, ...)                                   \
  inline void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) {   \
    JSON_FOR_EACH(NLOHMANN_JSON_TO, JSON_UNBRACKETED optional, __VA_ARGS__)             \
  }                                                                                     \
  inline void from_json(const nlohmann::json& nlohmann_json_j, Type& nlohmann_json_t) { \
    JSON_FOR_EACH(NLOHMANN_JSON_FROM, __VA_ARGS__)                                      \
    JSON_FOR_EACH(JSON_FROM_IF_PRESENT, JSON_UNBRACKETED optional)                      \
  }
#define JSON_UNBRACKETED(...) __VA_ARGS__
#define JSON_FOR_EACH(action, ...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(action, __VA_ARGS__))
#define JSON_FROM_IF_PRESENT(field) \
  if (nlohmann_json_j.contains(#field)) NLOHMANN_JSON_FROM(field)

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& to, const std::optional<Value>& value) { to = value ? json(*value) : json(); }
  static void from_json(const json& from, std::optional<Value>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<Value>());
  }
};

namespace tamp::inspect {

JSON_FIELDS(TimeSplit, startup, interpreting, compiled, native, compiling, collecting)
JSON_FIELDS_AND_OPTIONAL(MethodTime, (optimized_ms), name, samples, interpreted_ms, compiled_ms, inlined_ms,
                         native_ms, with_callees_ms)
JSON_FIELDS(ThreadTime, name, cpu_ms, methods)
JSON_FIELDS(WarmUpStep, end_ms, interpreted, templates, optimized, native, compiling, collecting)
JSON_FIELDS(Finding, kind, share, ms, samples, method, line, place, text, advice)
JSON_FIELDS(SiteStack, share, frames)
JSON_FIELDS(AllocatedAmount, bytes, objects, samples, surviving_share)
JSON_FIELDS(AllocatedType, type, amount)
JSON_FIELDS(AllocationSite, type, method, line, place, library_place, escape, amount, stacks)
JSON_FIELDS(AllocationProfile, amount, types, sites)
JSON_FIELDS(ThreadAtLock, thread, frame, ms)
JSON_FIELDS(WaitSite, state, lock, method, line, place, ms, samples, waiters, holders, stacks)
JSON_FIELDS(Call, caller, name, tier, ms)
JSON_FIELDS(Event, kind, start_ms, duration_ms, subject, detail)
JSON_FIELDS(CodePlace, method, bci, line, caller)
JSON_FIELDS(CodeLine, kind, text, place, offset, ms)
JSON_FIELDS(InliningSite, callee, bci, depth, inlined, reason)
JSON_FIELDS_AND_OPTIONAL(MachineCode, (tier), method, why, bytes, places, lines, inlining)
JSON_FIELDS(BytecodeLine, bci, line, text)
JSON_FIELDS(Receiver, name, hits)
JSON_FIELDS(CacheState, bci, state, receivers, misses)
JSON_FIELDS(MethodDetails, name, module, source_file, bytecode, inline_caches, compilation)
JSON_FIELDS_AND_OPTIONAL(RunProfile, (findings, threads, warm_up, omitted_events, allocations, waits),
                         version, class_path, wall_ms, startup_wall_ms, samples, sampling_ms, split_ms,
                         methods, calls, events, details, compilations)

// Names and a program's output need not be valid UTF-8.
inline std::string json_text(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace tamp::inspect
