// The body of a loop as operations on lanes, one lane for each of several iterations. It is the detail of a
// VectorLoop node, whose inputs are the number of iterations and then whatever the steps name.
//
// A vector lives only within that node, which is no safepoint. So the register allocator, the stubs and the
// exits know nothing of vectors.
#pragma once

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

struct VectorProgram {
  static constexpr int kCountInput = 0;

  // Neighbouring elements of one array, from a first index on.
  struct Stream {
    int array_input, index_input;
    int element_shift;
  };

  struct Step {
    // As in the graph, but for these. Parameter: the input `detail` in every lane. Phi: a value that goes
    // from each round to the next, and starts as its operand. Constant: the number of each lane.
    Opcode op;
    Kind kind;
    Type type = Type::Void;
    Test test;
    int operands[4] = {-1, -1, -1, -1};  // earlier steps
    int64_t detail = 0;                  // of a shift, its count; of an access, its place in the stream
    int stream = 0;
    int reg = 0;  // among the program's registers
  };

  struct Recurrence {
    int phi, next;  // steps
    // What then makes one value of the lanes, for the VectorResult with its number. Phi if nothing does.
    Opcode reduction;
  };

  int lanes = 0;
  int int_bytes = sizeof(jint);  // less if only the low bits of every int matter
  bool has_avx512 = false;
  int register_count = 0;
  int first_repeated_step = 0;  // those before it run once
  ArenaVector<Stream> streams;
  ArenaVector<Step> steps;
  ArenaVector<Recurrence> recurrences;

  int lane_bytes(Kind kind) const {
    return kind == Kind::Int ? int_bytes : kind == Kind::Float ? sizeof(jfloat) : sizeof(jlong);
  }
};

}  // namespace tamp::jit::optimizer
