// The short cases of the library's loops over strings and arrays. Each sequence checks its ranges, and jumps
// to `slow` for whatever is long or wrong, where the caller makes the real call. No array is null.
//
// They never read past the end of an array. Instead the last vector ends where the range does, and so may
// start in the array's header, which is as long as a vector.
#pragma once

#include <functional>
#include <optional>

#include "jit/x64/assembler.h"

namespace tamp::jit::emit {

// An int in a register, in memory, or as an immediate. The sequences leave it as it is.
using Int = asmjit::Operand;

// Some elements of an array. The characters of a UTF-16 string count as elements of its byte[].
struct Run {
  Reg array;
  Int start;
  int shift = 0;
  bool is_in_bytes = false;
};

class ShortArrays {
 public:
  // The sequences may change the spare registers, and leave their result in the first general one.
  struct Setting {
    Label slow;
    std::span<const Reg> general, vector;
  };

  static bool are_available() { return cpu().hasAVX2() && cpu().hasBMI() && cpu().hasBMI2(); }

  ShortArrays(Assembler& assembler, const Setting& setting) : as_(assembler), setting_(setting) {}

  // --- Writing: three general registers, and three vector ones ---
  void copy(const Run& source, const Run& target, const Int& count);
  void widen(const Run& source, const Run& target, const Int& count);
  // Gives `count`. A character above `last`, which is one less than a power of two, is a slow case.
  void narrow(const Run& source, const Run& target, const Int& count, jchar last);

  // --- Reading: three general registers, or four for two ranges; three vector ones for a search ---
  // As String.compareTo, for two whole byte arrays.
  void compare(Reg first, Reg second, int shift);
  // The index of the first difference, or -1. The offsets are longs, as for Unsafe, and are not checked.
  void mismatch(Reg first, const Int& first_offset, Reg second, const Int& second_offset, const Int& count,
                int shift);
  void count_positives(const Run& bytes, const Int& count);  // before the first negative one
  void has_negatives(const Run& bytes, const Int& count);
  // These give an index in the whole array, or -1.
  void find_char(const Run& text, const Int& end, const Int& wanted);
  void find_string(const Run& text, const Int& end, Reg wanted, const Int& wanted_length);

 private:
  Gp general(int index) const { return gp64(setting_.general[index]); }
  Xmm vector(int index) const { return xmm(setting_.vector[index]); }
  void load(const Gp& to, const Int& value) { as_.emit(Inst::kIdMov, to.r32(), value); }

  void load_count(const Int& count, int most);
  void locate(const Gp& address, const Run& run);
  void locate_both(const Run& source, const Run& target, const Int& count, int most);
  void move_both_ends(int bytes, std::optional<int> length = std::nullopt);
  void copy_by_size(int shift);
  void convert(const std::function<void()>& eight, const std::function<void()>& one);
  void scan(Label start, const std::function<void()>& load_hits, Label if_none);
  void prepare_scan(std::initializer_list<Gp> addresses);
  void limit_scratch(int most);
  void load_distance(const Run& text, const Int& end);
  void finish_search(const Run& text, const Int& end, const Gp& end_of_scan, Label if_none, int most);

  Assembler& as_;
  const Setting setting_;
};

}  // namespace tamp::jit::emit
