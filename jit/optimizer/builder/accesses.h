// The bytecodes that make objects, and that read and write their fields and elements.
#pragma once

#include "jit/optimizer/builder/parser.h"

namespace tamp::jit::optimizer {

void parse_field_access(Parser& p);
void parse_array_load(Parser& p);
void parse_array_store(Parser& p);
void parse_allocation(Parser& p);

// The object or array is not null.
Node* load_field(Parser& p, Node* object, const Field& field);
Node* length_of(Builder& b, Node* array);
Node* new_object(Parser& p, Class& type);
Node* new_array(Parser& p, Class& array_class, Node* length);

// What the verifier promises of a value that `holder` declares with this field descriptor.
Facts declared_facts(const Class& holder, std::string_view descriptor);

}  // namespace tamp::jit::optimizer
