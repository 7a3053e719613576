// Reads what a run has printed. Invariant: memory use depends neither on the output's size nor on a line's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "launcher/compare/comparison.h"
#include "launcher/compare/process.h"

namespace tamp::compare {

// Its `mode` and `run` are left to the caller.
std::optional<Difference> first_difference(const TemporaryFile& reference, const TemporaryFile& output);

// Without their line breaks. Long lines use up the room of later ones.
std::vector<std::string> first_lines(const TemporaryFile& output, size_t count);

}  // namespace tamp::compare
