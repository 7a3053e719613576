// Converts a RunProfile to and from JSON. The library compiles slowly, so few files include this.
#pragma once

#define JSON_NO_IO  // or libjvm.so would set up the C++ streams at every start
#include <nlohmann/json.hpp>

#include "runtime/inspect/run_profile.h"

#define JSON_FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE
// The same, and one more field that an older file of this version may lack.
#define JSON_FIELDS_AND_OPTIONAL(Type, optional, ...)                                      \
  inline void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) {      \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, optional, __VA_ARGS__))     \
  }                                                                                        \
  inline void from_json(const nlohmann::json& nlohmann_json_j, Type& nlohmann_json_t) {    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))             \
    nlohmann_json_t.optional = nlohmann_json_j.value(#optional, nlohmann_json_t.optional); \
  }

namespace tamp::inspect {

JSON_FIELDS(TimeSplit, startup, interpreting, compiled, native, compiling, collecting)
JSON_FIELDS_AND_OPTIONAL(MethodTime, optimized_ms, name, samples, interpreted_ms, compiled_ms, inlined_ms,
                         native_ms, with_callees_ms)
JSON_FIELDS(Call, caller, name, tier, ms)
JSON_FIELDS(Event, kind, start_ms, duration_ms, subject, detail)
JSON_FIELDS(CodePlace, method, bci, line, caller)
JSON_FIELDS(CodeLine, kind, text, place, offset, ms)
JSON_FIELDS(InliningSite, callee, bci, depth, inlined, reason)
JSON_FIELDS_AND_OPTIONAL(MachineCode, tier, method, why, bytes, places, lines, inlining)
JSON_FIELDS(BytecodeLine, bci, line, text)
JSON_FIELDS(Receiver, name, hits)
JSON_FIELDS(CacheState, bci, state, receivers, misses)
JSON_FIELDS(MethodDetails, name, module, source_file, bytecode, inline_caches, compilation)
JSON_FIELDS(RunProfile, version, class_path, wall_ms, startup_wall_ms, samples, sampling_ms, split_ms,
            methods, calls, events, details, compilations)

// Names and a program's output need not be valid UTF-8.
inline std::string json_text(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace tamp::inspect
