// Class files spell names in modified UTF-8 (JVMS 4.4.7), which terminals, JSON and command lines do not
// know.
#pragma once

#include <string>
#include <string_view>

namespace tamp {

// Joins each pair of surrogates into one character. A lone surrogate and NUL become U+FFFD. All else stays as
// it is, so the text may mix both encodings.
std::string to_standard_utf8(std::string_view text);

}  // namespace tamp
