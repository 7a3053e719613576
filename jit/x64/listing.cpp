#include "jit/x64/listing.h"

#include <Zydis/Zydis.h>
#include <fmt/core.h>

#include "jit/plan/inlining.h"
#include "runtime/base/options.h"
#include "runtime/object/class.h"
#include "runtime/object/method.h"

namespace tamp::jit {

Listing::Listing(const Method& method, const Assembler& assembler)
    : as_(assembler), is_wanted_(matches_any(options.jit.disassemble, method)) {}

void Listing::print(const CompiledCode& code) {
  if (!is_wanted_) return;
  std::string text =
      fmt::format("=== {} at {}\n", code.method->qualified_name(), static_cast<const void*>(code.start));
  auto note = notes_.begin();
  for (uint32_t offset = 0; offset < as_.instructions_size();) {
    for (; note != notes_.end() && as_.offset_of(note->mark) <= offset; ++note) {
      const Symbol file = note->method->holder->source_file;
      text += fmt::format("        ; {:{}}{}:{} {}: {}\n", "", 2 * note->depth, file ? file.text() : "?",
                          note->method->line_at(note->bytecode.bci), note->bytecode.bci,
                          info(note->bytecode.op).name);
    }
    if (offset == code.hot_size) text += "        ; cold paths\n";
    ZydisDisassembledInstruction instruction;
    if (!ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, offset, code.start + offset,
                                            as_.instructions_size() - offset, &instruction))) {
      break;  // the padding before the data
    }
    text += fmt::format("{:6x}  {}\n", offset, instruction.text);
    offset += instruction.info.length;
  }
  fmt::print(stderr, "{}", text);
}

}  // namespace tamp::jit
