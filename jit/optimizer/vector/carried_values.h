// What the rounds of a vector loop pass on in place of a variable: a vector of its parts, or of its latest
// values, or for an ordered reduction the scalar itself. A counter needs nothing, and only has its first
// value there.
#pragma once

#include "jit/optimizer/vector/variables.h"
#include "jit/optimizer/vector/vector_code.h"

namespace tamp::jit::optimizer {

Node* carried_at_entry(const VectorCode& v, const Variable& variable, VectorType type, Node* start);
// What each lane of a round takes for the variable.
Node* lanes_of_reduction(const VectorCode& v, const Variable& variable, VectorType type, Node* carried);
// The variable after `done` iterations, of which there has been at least one.
Node* value_at_end(const VectorCode& v, const Variable& variable, VectorType type, Node* start, Node* carried,
                   Node* done);

}  // namespace tamp::jit::optimizer
