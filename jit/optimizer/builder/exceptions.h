// Exceptions and monitors in the graph.
//
// An exception is an ordinary value, and finding its handler is a chain of type tests. Where a handler or a
// lock surrounds a call that has never thrown, there is no edge at all: an exception deoptimises. So a loop
// inside `try` or `synchronized` has the same graph as any other.
#pragma once

#include "jit/optimizer/builder/parser.h"

namespace tamp::jit::optimizer {

// For a node that may leave an exception pending. Its operands have been popped.
Node* add_call(Parser& p, Node model, std::span<Node* const> inputs);
// For one that throws only when memory runs out.
Node* add_allocation(Builder& b, Node model, std::span<Node* const> inputs);

// These end the path. The exception is not null.
void throw_exception(Parser& p, Node* exception);
void raise(Parser& p, Service error, std::initializer_list<Node*> arguments);

void lock_if_synchronized(Builder& b);
void unlock_if_synchronized(Builder& b);
void parse_throw(Parser& p);
void parse_monitor_instruction(Parser& p);

}  // namespace tamp::jit::optimizer
