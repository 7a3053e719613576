// Where diagnostics go: stderr or a named file, never the program's stdout.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "runtime/base/unicode.h"

namespace tamp {

class Log {
 public:
  // Empties the file. Two logs may name the same one, since each appends.
  bool redirect(const char* path) {
    if (std::FILE* emptied = std::fopen(path, "we")) std::fclose(emptied);
    file_ = std::fopen(path, "ae");
    return file_ != nullptr;
  }

  // In one piece, whatever other threads write, and at once, in case the process crashes next.
  void write(std::string_view modified_utf8) const {
    const std::string text = to_standard_utf8(modified_utf8);
    std::FILE* file = file_ != nullptr ? file_ : stderr;
    std::fwrite(text.data(), 1, text.size(), file);
    std::fflush(file);
  }

 private:
  std::FILE* file_ = nullptr;
};

inline Log jit_log, trace_log;

}  // namespace tamp
