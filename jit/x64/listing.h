// -Xjit:disasm: a compiled method's machine code, interleaved with its bytecodes and source lines.
#pragma once

#include <vector>

#include "jit/code/compiled_code.h"
#include "jit/x64/assembler.h"
#include "runtime/classfile/bytecode.h"

namespace tamp::jit {

class Listing {
 public:
  Listing(const Method& method, const Assembler& assembler);

  void note_bytecode(const Method& method, const Bytecode& bytecode, int depth) {
    if (is_wanted_) notes_.push_back({as_.mark(), &method, bytecode, depth});
  }
  void print(const CompiledCode& code);

 private:
  struct BytecodeNote {
    Assembler::Mark mark;
    const Method* method;
    Bytecode bytecode;
    int depth;
  };

  const Assembler& as_;
  bool is_wanted_;
  std::vector<BytecodeNote> notes_;
};

}  // namespace tamp::jit
