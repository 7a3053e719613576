#include "jit/x64/emit/short_arrays.h"

#include <bit>
#include <climits>

#include "jit/x64/emit/memory.h"

namespace tamp::jit::emit {
namespace {

using layout::kArrayElements, layout::kArrayLength, x86::ptr;

constexpr int kWord = 8, kVector = 16;
static_assert(kArrayElements >= kVector);
// Beyond these, wider vectors repay the call to C++.
constexpr int kMostCopiedBytes = 64, kMostConvertedChars = 64, kMostScannedBytes = 128;

Mem length_of(Reg array) { return x86::dword_ptr(gp64(array), kArrayLength); }
bool is_zero(const Int& value) { return value.isImm() && value.as<Imm>().value() == 0; }
int constant_or(const Int& value, int otherwise) {
  return value.isImm() ? value.as<Imm>().valueAs<jint>() : otherwise;
}

}  // namespace

// --- Ranges. Their length is in the scratch register, and unsigned comparisons catch what is negative ---

void ShortArrays::load_count(const Int& count, int most) {
  load(kScratch, count);
  if (const int known = constant_or(count, -1); known >= 0 && known <= most) return;
  as_.cmp(kScratch32, most);
  as_.ja(setting_.slow);
}

void ShortArrays::locate(const Gp& address, const Run& run) {
  const Gp room = address.r32();
  as_.mov(room, length_of(run.array));
  if (run.is_in_bytes && run.shift != 0) as_.shr(room, run.shift);
  as_.sub(room, kScratch32);
  as_.jb(setting_.slow);
  if (is_zero(run.start)) return static_cast<void>(as_.lea(address, ptr(gp64(run.array), kArrayElements)));
  as_.emit(Inst::kIdCmp, room, run.start);
  as_.jb(setting_.slow);
  load(address, run.start);
  as_.lea(address, ptr(gp64(run.array), address, run.shift, kArrayElements));
}

// --- Writing, from the address in the second register to that in the third ---

void ShortArrays::locate_both(const Run& source, const Run& target, const Int& count, int most) {
  load_count(count, most);
  locate(general(1), source);
  locate(general(2), target);
}

// For a length from `bytes` to twice that, which is in the scratch register unless it is known. All loads
// come first, since the ranges may overlap.
void ShortArrays::move_both_ends(int bytes, std::optional<int> length) {
  const Xmm vectors[] = {kScratchXmm, vector(0), vector(1), vector(2)};
  const std::span<const Reg> words = setting_.general;  // the second is loaded through itself, last
  const int size = std::min(bytes, kVector);
  const auto for_each_piece = [&](const Gp& base, auto visit) {
    for (int offset = 0, piece = 0; offset < bytes; offset += size) {
      visit(piece++, ptr(base, offset, size));
      if (length != bytes)
        visit(piece++, length ? ptr(base, *length + offset - bytes, size)
                              : ptr(base, kScratch, 0, offset - bytes, size));
    }
  };
  const Type type = size == 1 ? Type::Boolean : size == 2 ? Type::Char : size == 4 ? Type::Int : Type::Long;
  for_each_piece(general(1), [&](int piece, const Mem& from) {
    if (size == kVector) return static_cast<void>(as_.vmovdqu(vectors[piece], from));
    emit::load(as_, type, words[piece], from);
  });
  for_each_piece(general(2), [&](int piece, const Mem& to) {
    if (size == kVector) return static_cast<void>(as_.vmovdqu(to, vectors[piece]));
    store(as_, type, to, storable(as_, type, words[piece]));
  });
}

// A masked store needs no branch, but a load that follows it waits until it has reached the cache. The two
// likeliest ranges of length are in line.
void ShortArrays::copy_by_size(int shift) {
  const int unit = 1 << shift, likeliest = shift < 2 ? kWord : kVector;
  const Label is_longer = as_.new_label();
  const Label is_shorter = as_.new_label();
  const Label done = as_.new_label();
  const auto move_if_at_least = [&](int bytes) {
    const Label otherwise = as_.new_label();
    as_.cmp(kScratch32, bytes);
    as_.jb(otherwise);
    move_both_ends(bytes);
    as_.jmp(done);
    as_.bind(otherwise);
  };
  if (shift != 0) as_.shl(kScratch32, shift);
  as_.cmp(kScratch32, 2 * likeliest);
  as_.ja(is_longer);
  move_if_at_least(likeliest);
  as_.cmp(kScratch32, likeliest / 2);
  as_.jb(is_shorter);
  move_both_ends(likeliest / 2);
  as_.bind(done);

  const ColdPath cold(as_, is_longer);
  if (likeliest < kVector) move_if_at_least(2 * kVector);
  move_both_ends(2 * likeliest);
  as_.jmp(done);
  as_.bind(is_shorter);
  for (int bytes = likeliest / 4; bytes >= unit; bytes /= 2) move_if_at_least(bytes);
  as_.jmp(done);
}

void ShortArrays::copy(const Run& source, const Run& target, const Int& count) {
  const int shift = source.shift, known = constant_or(count, 0);
  locate_both(source, target, count, kMostCopiedBytes >> shift);
  if (known <= 0 || known > kMostCopiedBytes >> shift) return copy_by_size(shift);
  const int length = known << shift;
  move_both_ends(std::min(static_cast<int>(std::bit_floor(unsigned(length))), 2 * kVector), length);
}

// Each converts that many characters, at the index in the first register. The last eight may overlap those
// before them.
void ShortArrays::convert(const std::function<void()>& eight, const std::function<void()>& one) {
  constexpr int kStep = kVector / sizeof(jchar);
  const Gp index = general(0).r32();
  const Label next_eight = as_.new_label();
  const Label next_one = as_.new_label();
  const Label is_short = as_.new_label();
  const Label done = as_.new_label();
  as_.xor_(index, index);
  as_.sub(kScratch32, kStep);
  as_.jb(is_short);
  as_.bind(next_eight);
  eight();
  as_.cmp(index, kScratch32);
  as_.je(done);
  as_.add(index, kStep);
  as_.cmp(index, kScratch32);
  as_.cmova(index, kScratch32);
  as_.jmp(next_eight);

  as_.bind(is_short);
  as_.add(kScratch32, kStep);
  as_.jz(done);
  as_.bind(next_one);
  one();
  as_.add(index, 1);
  as_.cmp(index, kScratch32);
  as_.jb(next_one);
  as_.bind(done);
}

void ShortArrays::widen(const Run& source, const Run& target, const Int& count) {
  locate_both(source, target, count, kMostConvertedChars);
  const Mem from = ptr(general(1), general(0)), to = ptr(general(2), general(0), 1);
  const auto eight = [&] {
    as_.vpmovzxbw(kScratchXmm, from);
    as_.vmovdqu(to, kScratchXmm);
  };
  convert(eight, [&] {
    as_.vpxor(kScratchXmm, kScratchXmm, kScratchXmm);
    as_.vpinsrb(kScratchXmm, kScratchXmm, from, 0);
    as_.vpextrw(to, kScratchXmm, 0);
  });
}

void ShortArrays::narrow(const Run& source, const Run& target, const Int& count, jchar last) {
  constexpr uint64_t kEachChar = 0x0001'0001'0001'0001;
  const Mem too_high = as_.constant(static_cast<jchar>(~last) * kEachChar);
  locate_both(source, target, count, kMostConvertedChars);
  const Mem from = ptr(general(1), general(0), 1), to = ptr(general(2), general(0));
  const auto check = [&] {
    as_.vptest(kScratchXmm, vector(0));
    as_.jnz(setting_.slow);
  };
  const auto eight = [&] {
    as_.vmovdqu(kScratchXmm, from);
    check();
    as_.vpackuswb(kScratchXmm, kScratchXmm, kScratchXmm);
    as_.vmovq(to, kScratchXmm);
  };
  as_.vpbroadcastq(vector(0), too_high);
  convert(eight, [&] {
    as_.vpbroadcastw(kScratchXmm, from);
    check();
    as_.vpextrb(to, kScratchXmm, 0);
  });
  load(general(0), count);
}

// --- Reading ---

// It compares whole words, which the padding after the last element allows. Most strings differ in the first.
void ShortArrays::compare(Reg first, Reg second, int shift) {
  const Gp result = general(0).r32(), shorter = general(1).r32(), offset = general(2);
  const Label next_word = as_.new_label();
  const Label differs = as_.new_label();
  const Label by_length = as_.new_label();
  const Label done = as_.new_label();
  const auto at_offset = [&](Reg array, int size) {
    return ptr(gp64(array), offset, 0, kArrayElements, size);
  };
  as_.mov(result, length_of(first));
  as_.mov(shorter, length_of(second));
  as_.cmp(result, shorter);
  as_.cmovb(shorter, result);
  as_.test(shorter, shorter);
  as_.jz(by_length);
  as_.xor_(offset.r32(), offset.r32());
  as_.mov(kScratch, ptr(gp64(first), kArrayElements));
  as_.xor_(kScratch, ptr(gp64(second), kArrayElements));
  as_.jz(next_word);
  as_.bind(differs);
  as_.tzcnt(kScratch, kScratch);
  as_.shr(kScratch32, std::countr_zero(unsigned{CHAR_BIT}) + shift);
  as_.lea(offset.r32(), ptr(offset, kScratch, shift));
  as_.cmp(offset.r32(), shorter);
  as_.jae(by_length);
  as_.movzx(result, at_offset(first, 1 << shift));
  as_.movzx(kScratch32, at_offset(second, 1 << shift));
  as_.sub(result, kScratch32);
  as_.bind(done);

  const ColdPath cold(as_, next_word);
  as_.add(offset.r32(), kWord);
  as_.cmp(offset.r32(), shorter);
  as_.jae(by_length);
  as_.mov(kScratch, at_offset(first, kWord));
  as_.xor_(kScratch, at_offset(second, kWord));
  as_.jnz(differs);
  as_.cmp(offset.r32(), kMostScannedBytes / 2);
  as_.jb(next_word);
  as_.jmp(setting_.slow);
  as_.bind(by_length);
  as_.sub(result, length_of(second));
  if (shift != 0) as_.sar(result, shift);
  as_.jmp(done);
}

// The first register counts bytes up to zero, which is the end of the range. `load_hits` gives the second a
// bit for each byte of the vector at the offset in the scratch register. On a hit the first has its offset.
void ShortArrays::scan(Label start, const std::function<void()>& load_hits, Label if_none) {
  const Gp offset = general(0), hits = general(1);
  const Label found = as_.new_label();
  as_.bind(start);
  as_.mov(kScratch, -kVector);
  as_.cmp(offset, kScratch);
  as_.cmovl(kScratch, offset);
  load_hits();
  as_.neg(kScratch32);
  as_.add(kScratch32, offset.r32());
  as_.shrx(hits.r32(), hits.r32(), kScratch32);
  as_.tzcnt(hits.r32(), hits.r32());
  as_.jnc(found);
  as_.add(offset, kVector);
  as_.js(start);
  as_.jmp(if_none);
  as_.bind(found);
  as_.add(offset, hits);
}

// From the length in bytes in the scratch register, and the range's start in each of `addresses`.
void ShortArrays::prepare_scan(std::initializer_list<Gp> addresses) {
  for (const Gp& address : addresses) as_.add(address, kScratch);
  as_.mov(general(0), kScratch);
  as_.neg(general(0));
}

// A search in a long text mostly ends soon, so its beginning is scanned here too.
void ShortArrays::limit_scratch(int most) {
  as_.mov(general(1).r32(), most);
  as_.cmp(kScratch32, general(1).r32());
  as_.cmova(kScratch32, general(1).r32());
}

void ShortArrays::mismatch(Reg first, const Int& first_offset, Reg second, const Int& second_offset,
                           const Int& count, int shift) {
  const Gp result = general(0).r32(), hits = general(1).r32(), first_end = general(2),
           second_end = general(3);
  const Label if_none = as_.new_label();
  const Label done = as_.new_label();
  load_count(count, kMostScannedBytes >> shift);
  if (shift != 0) as_.shl(kScratch32, shift);
  as_.emit(Inst::kIdMov, first_end, first_offset);
  as_.add(first_end, gp64(first));
  as_.emit(Inst::kIdMov, second_end, second_offset);
  as_.add(second_end, gp64(second));
  prepare_scan({first_end, second_end});
  const auto load_hits = [&] {
    as_.vmovdqu(kScratchXmm, ptr(first_end, kScratch));
    as_.vpcmpeqb(kScratchXmm, kScratchXmm, ptr(second_end, kScratch));
    as_.vpmovmskb(hits, kScratchXmm);
    as_.xor_(hits, UINT16_MAX);
  };
  scan(as_.new_label(), load_hits, if_none);
  if (shift != 0) as_.sar(result, shift);
  as_.emit(Inst::kIdAdd, result, count);
  as_.jmp(done);
  as_.bind(if_none);
  as_.mov(result, -1);
  as_.bind(done);
}

void ShortArrays::count_positives(const Run& bytes, const Int& count) {
  const Gp result = general(0).r32(), end = general(2);
  const Label if_none = as_.new_label();
  const Label done = as_.new_label();
  load_count(count, kMostScannedBytes);
  locate(end, bytes);
  prepare_scan({end});
  const auto load_hits = [&] {
    as_.vmovdqu(kScratchXmm, ptr(end, kScratch));
    as_.vpmovmskb(general(1).r32(), kScratchXmm);
  };
  scan(as_.new_label(), load_hits, if_none);
  as_.jmp(done);
  as_.bind(if_none);
  as_.xor_(result, result);
  as_.bind(done);
  as_.emit(Inst::kIdAdd, result, count);
}

void ShortArrays::has_negatives(const Run& bytes, const Int& count) {
  const Gp result = general(0).r32();
  count_positives(bytes, count);
  as_.emit(Inst::kIdCmp, result, count);
  as_.setne(result.r8());
  as_.movzx(result, result.r8());
}

void ShortArrays::load_distance(const Run& text, const Int& end) {
  load(kScratch, end);
  if (!is_zero(text.start)) as_.emit(Inst::kIdSub, kScratch32, text.start);
}

// From the offset of a hit to its index. If there was none, the scan has seen all or must go on in C++.
void ShortArrays::finish_search(const Run& text, const Int& end, const Gp& end_of_scan, Label if_none,
                                int most) {
  const Gp result = general(0);
  const Label done = as_.new_label();
  as_.lea(result, ptr(result, end_of_scan, 0, -kArrayElements));
  as_.sub(result, gp64(text.array));
  if (text.shift != 0) as_.shr(result, text.shift);
  as_.bind(done);
  const ColdPath cold(as_, if_none);
  as_.mov(result.r32(), -1);
  load_distance(text, end);
  as_.cmp(kScratch32, most);
  as_.jbe(done);
  as_.jmp(setting_.slow);
}

void ShortArrays::find_char(const Run& text, const Int& end, const Int& wanted) {
  const Gp end_of_scan = general(2);
  const int most = kMostScannedBytes >> text.shift;
  const bool is_wide = text.shift != 0;
  const Label if_none = as_.new_label();
  load(kScratch, wanted);
  if (is_wide) {
    as_.cmp(kScratch32, UINT16_MAX);
    as_.ja(setting_.slow);
  }
  as_.vmovd(vector(0), kScratch32);
  as_.emit(is_wide ? Inst::kIdVpbroadcastw : Inst::kIdVpbroadcastb, vector(0), vector(0));
  load_distance(text, end);
  locate(end_of_scan, text);
  limit_scratch(most);
  if (is_wide) as_.add(kScratch32, kScratch32);
  prepare_scan({end_of_scan});
  const auto load_hits = [&] {
    as_.emit(is_wide ? Inst::kIdVpcmpeqw : Inst::kIdVpcmpeqb, kScratchXmm, vector(0),
             ptr(end_of_scan, kScratch));
    as_.vpmovmskb(general(1).r32(), kScratchXmm);
  };
  scan(as_.new_label(), load_hits, if_none);
  finish_search(text, end, end_of_scan, if_none, most);
}

// It looks for the first and the last byte at once, and compares all of the pattern where both are found.
void ShortArrays::find_string(const Run& text, const Int& end, Reg wanted, const Int& wanted_length) {
  const Gp offset = general(0), hits = general(1), end_of_firsts = general(2), end_of_lasts = general(3);
  const Label resume = as_.new_label();
  const Label is_false_hit = as_.new_label();
  const Label if_none = as_.new_label();
  const Gp& last_index = offset;
  load(last_index, wanted_length);
  as_.cmp(last_index.r32(), length_of(wanted));
  as_.ja(setting_.slow);
  as_.sub(last_index.r32(), 1);
  as_.cmp(last_index.r32(), kVector);
  as_.jae(setting_.slow);
  as_.vpbroadcastb(vector(0), ptr(gp64(wanted), kArrayElements));
  as_.vpbroadcastb(vector(1), ptr(gp64(wanted), last_index, 0, kArrayElements));

  load_distance(text, end);
  locate(end_of_firsts, text);
  limit_scratch(kMostScannedBytes);
  as_.sub(kScratch32, last_index.r32());
  as_.jbe(if_none);
  as_.lea(end_of_lasts, ptr(end_of_firsts, last_index));
  prepare_scan({end_of_firsts, end_of_lasts});
  const auto load_hits = [&] {
    as_.vpcmpeqb(kScratchXmm, vector(0), ptr(end_of_firsts, kScratch));
    as_.vpcmpeqb(vector(2), vector(1), ptr(end_of_lasts, kScratch));
    as_.vpand(kScratchXmm, kScratchXmm, vector(2));
    as_.vpmovmskb(hits.r32(), kScratchXmm);
  };
  scan(resume, load_hits, if_none);

  load(kScratch, wanted_length);
  as_.vmovdqu(kScratchXmm, ptr(gp64(wanted), kScratch, 0, kArrayElements - kVector));
  as_.vpcmpeqb(kScratchXmm, kScratchXmm, ptr(end_of_lasts, offset, 0, 1 - kVector));
  as_.vpmovmskb(hits.r32(), kScratchXmm);
  as_.xor_(hits.r32(), UINT16_MAX);
  as_.shlx(hits.r32(), hits.r32(), kScratch32);  // the bits of the pattern pass into the upper half
  as_.shr(hits.r32(), kVector);
  as_.jnz(is_false_hit);
  finish_search(text, end, end_of_firsts, if_none, kMostScannedBytes);

  const ColdPath cold(as_, is_false_hit);
  as_.add(offset, 1);
  as_.jmp(resume);
}

}  // namespace tamp::jit::emit
