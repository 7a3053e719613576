// The checks that instructions make. One that has never failed is a guard, and leaves the throwing to the
// interpreter. One that has is a branch.
#pragma once

#include "jit/optimizer/builder/parser.h"

namespace tamp::jit::optimizer {

// Gives the object, known not to be null.
Node* check_null(Parser& p, Node* object);

// Each gives a proof.
Node* check_divisor(Parser& p, Node* divisor);
Node* check_bounds(Parser& p, Node* array, Node* index);
Node* check_array_length(Parser& p, Class& array_class, Node* length);

void check_array_store(Parser& p, Node* array, Node* element);
void parse_cast(Parser& p);

// Guesses the class of an object that is not null, and gives it with that class.
// The verifier may have shown the object to be an instance of a class that the graph does not know.
Node* guard_class(Builder& b, Node* object, Class& type, ExitReason reason, const Class* verified = nullptr);
// Whether no guess at this bytecode has been wrong so far.
bool may_guess(const Builder& b);

void ensure_initialized(Parser& p, Class& type);

}  // namespace tamp::jit::optimizer
