// Shortcuts for the loops behind String: comparing, hashing, searching, and changing width or case.
#include <algorithm>
#include <cstring>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/shortcuts/slices.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

using Latin1 = View<uint8_t>;
using Utf16 = View<jchar, jbyte>;
using Chars = View<jchar>;

constexpr jint kNotFound = -1;
constexpr jchar kLastAscii = 0x7f, kLastLatin1 = 0xff;

Array& value_of(Object& string) { return *HeapRef<Array>(string, library_layout.string_value); }

// The last vector may overlap the one before it.
template <size_t kCount, typename From, typename To>
void convert_in_vectors(const From* from, To* to, size_t count) {
  if (count < kCount) {
    if constexpr (kCount > 1)
      convert_in_vectors<kCount == Sse2Lanes::count(sizeof(jchar)) ? 1 : kCount / 2>(from, to, count);
    return;
  }
  for (size_t next = 0; next < count; next += kCount) {
    const size_t at = std::min(next, count - kCount);
    Vector<From, kCount * sizeof(From)> original;
    std::memcpy(&original, from + at, sizeof original);
    const auto converted = __builtin_convertvector(original, Vector<To, kCount * sizeof(To)>);
    std::memcpy(to + at, &converted, sizeof converted);
  }
}

template <typename From, typename To>
void convert(const From* from, To* to, size_t count) {
  with_widest_lanes([=](auto widest) { convert_in_vectors<widest.count(sizeof(jchar))>(from, to, count); });
}

// --- Comparing and searching ---

size_t equal_at_start(const uint8_t* a, const uint8_t* b, size_t count) { return common_prefix(a, b, count); }
size_t equal_at_start(const jchar* a, const jchar* b, size_t count) {
  return common_prefix(a, b, count * sizeof(jchar)) / sizeof(jchar);
}

// Most differ at once. The others are widened piece by piece.
size_t equal_at_start(const uint8_t* a, const jchar* b, size_t count) {
  constexpr size_t kOneByOne = 32;
  size_t same = std::mismatch(a, a + std::min(count, kOneByOne), b).first - a;
  for (bool may_go_on = same == kOneByOne; may_go_on && same < count;) {
    jchar widened[512];
    const size_t piece = std::min(count - same, std::size(widened));
    convert(a + same, widened, piece);
    const size_t more = equal_at_start(widened, b + same, piece);
    same += more;
    may_go_on = more == piece;
  }
  return same;
}
size_t equal_at_start(const jchar* a, const uint8_t* b, size_t count) { return equal_at_start(b, a, count); }

template <typename First, typename Second>
std::optional<jint> compare(Array& first, Array& second) {
  const auto a = First::all(first);
  const auto b = Second::all(second);
  const size_t shorter = std::min(a.size(), b.size());
  if (is_too_long_for_java(shorter)) return std::nullopt;
  const size_t same = equal_at_start(a.data(), b.data(), shorter);
  return same < shorter ? a[same] - b[same] : static_cast<jint>(a.size() - b.size());
}

template <typename T>
size_t find(std::span<T> text, jint wanted) {
  const auto value = static_cast<T>(wanted);
  if (sizeof(T) > 1 && value != wanted) return text.size();
  return with_widest_lanes([=](auto widest) {
    return find_first(widest, text, [=](auto lanes, size_t at) { return lanes.matching(&text[at], value); });
  });
}

// A search in a long text mostly ends soon, so only one that has not is too long. GCC returns a small
// optional through memory, which stalls the caller for longer than a short search takes, so these are
// inlined.
template <typename Text>
[[gnu::always_inline]] inline std::optional<jint> index_of_char(Array& value, jint wanted, jint from,
                                                                jint end) {
  if (!Text::contains(value, from, jlong{end} - from)) return std::nullopt;
  const auto text = Text::all(value).subspan(from, end - from);
  size_t found = find(text.first(std::min(text.size(), tuning::kBytesBetweenPolls)), wanted);
  if (found == tuning::kBytesBetweenPolls) {
    if (is_too_long_for_java(text.size())) return std::nullopt;
    found = find(text, wanted);
  }
  return found == text.size() ? kNotFound : from + static_cast<jint>(found);
}

// The first of `starts` at which the first and the last character of the pattern both are.
template <typename T>
size_t find_both_ends(std::span<T> starts, T first, T last, size_t distance) {
  return with_widest_lanes([=](auto widest) {
    return find_first(widest, starts, [=](auto lanes, size_t at) {
      return lanes.matching(starts.data() + at, first) & lanes.matching(starts.data() + at + distance, last);
    });
  });
}

template <typename Text, typename Pattern>
[[gnu::always_inline]] inline std::optional<jint> index_of(Array& value, jint length, Array& wanted,
                                                           jint wanted_length, jint from) {
  if (!Text::contains(value, from, jlong{length} - from) || !Pattern::contains(wanted, 0, wanted_length) ||
      wanted_length == 0)
    return std::nullopt;
  using Char = typename Text::Value;
  const auto text = Text::all(value);
  const auto pattern = Pattern::all(wanted).first(wanted_length);
  const jint end = length - wanted_length + 1;
  size_t work = 0;
  for (jint at = from; at < end;) {
    if (is_too_long_for_java(work += wanted_length)) return std::nullopt;
    const auto starts = text.subspan(at, std::min<size_t>(end - at, tuning::kBytesBetweenPolls));
    const size_t skipped = find_both_ends<Char>(starts, pattern.front(), pattern.back(), wanted_length - 1);
    work += skipped;
    at += static_cast<jint>(skipped);
    if (skipped == starts.size()) continue;
    if (std::equal(pattern.begin(), pattern.end(), &text[at])) return at;
    at++;
  }
  return kNotFound;
}

template <typename Text, typename Pattern>
std::optional<jint> index_of_whole(Array& value, Array& wanted) {
  return index_of<Text, Pattern>(value, Text::all(value).size(), wanted, Pattern::all(wanted).size(), 0);
}

// --- Changing width ---

// How many characters at the start are at most `last`, which is one less than a power of two.
template <typename T>
size_t count_up_to(std::span<T> text, jchar last) {
  const auto higher_bits = static_cast<T>(~last);
  return with_widest_lanes([=](auto widest) {
    return find_first(widest, text,
                      [=](auto lanes, size_t at) { return lanes.having_any(&text[at], higher_bits); });
  });
}

std::optional<jint> count_positives(Array& bytes, jint offset, jint length) {
  const auto text = Latin1::slice(bytes, offset, length);
  if (!text) return std::nullopt;
  return count_up_to(*text, kLastAscii);
}

std::optional<bool> has_negatives(Array& bytes, jint offset, jint length) {
  const std::optional<jint> count = count_positives(bytes, offset, length);
  return count ? std::optional(*count != length) : std::nullopt;
}

template <typename From, typename To>
std::optional<Done> widen(Array& source, jint source_offset, Array& target, jint target_offset, jint length) {
  const auto from = From::slice(source, source_offset, length);
  const auto to = To::slice(target, target_offset, length);
  if (!from || !to || &source == &target) return std::nullopt;
  convert(from->data(), to->data(), length);
  return Done();
}

std::optional<Done> get_chars(Array& value, jint begin, jint end, Array& target, jint target_offset) {
  if (begin < 0 || begin > end) return std::nullopt;
  return widen<Utf16, Chars>(value, begin, target, target_offset, end - begin);
}

std::optional<Array*> to_utf16_bytes(Array& chars, jint offset, jint length) {
  constexpr jint kMostChars = INT32_MAX / 2 - 1;  // Java words the error for more
  if (!Chars::contains(chars, offset, length) || length > kMostChars) return std::nullopt;
  Array* bytes = new_array_or_decline(primitive_array_class(Type::Byte), 2 * length);
  const auto copy = [&] { std::memcpy(bytes->data<char>(), chars.data<jchar>() + offset, bytes->length); };
  if (bytes == nullptr || !run_in_bulk(bytes->length, copy)) return std::nullopt;
  return bytes;
}

// Stops at the first character that does not fit, and says how many it has copied.
template <typename From, jchar kLast>
[[gnu::always_inline]] inline std::optional<jint> encode(Array& source, jint source_offset, Array& target,
                                                         jint target_offset, jint length) {
  const auto from = From::slice(source, source_offset, length);
  const auto to = Latin1::slice(target, target_offset, length);
  if (!from || !to || &source == &target) return std::nullopt;
  const size_t count = count_up_to(*from, kLast);
  convert(from->data(), to->data(), count);
  return count;
}

// --- Changing case ---

constexpr KnownClass kLocale = {"java/util/Locale"}, kBaseLocale = {"sun/util/locale/BaseLocale"};
constexpr KnownField<Object*> kBase = {kLocale, "baseLocale"}, kLanguage = {kBaseLocale, "language"};

// Turkish, Azerbaijani and Lithuanian have rules of their own for the letter i.
bool has_plain_letters(Object& locale) {
  Array& language = value_of(*kLanguage(*kBase(locale)));
  const std::string_view code(language.data<char>(), language.length);
  return code != "tr" && code != "az" && code != "lt";
}

// For ASCII, eight letters at a time. The padding behind the last is zero, and stays so.
template <uint8_t kFirstLetter>
std::optional<Object*> change_case(Object& string, Array& value, Object& locale) {
  constexpr uint64_t kEach = 0x0101'0101'0101'0101, kTops = 0x80 * kEach, kLetters = 26;
  const auto changes_in = [](uint64_t word) {
    const uint64_t from_first = word + (0x80 - kFirstLetter) * kEach;
    return (from_first & ~(from_first - kLetters * kEach) & kTops) >> 2;
  };
  if (value.length > jint{tuning::kMaxSmallObjectBytes}) return std::nullopt;
  const std::span words(value.data<uint64_t>(), (value.length + sizeof(uint64_t) - 1) / sizeof(uint64_t));
  uint64_t all_bits = 0, all_changes = 0;
  for (const uint64_t word : words) {
    all_bits |= word;
    all_changes |= changes_in(word);
  }
  if ((all_bits & kTops) != 0) return std::nullopt;
  if (all_changes == 0) return &string;
  Array* changed = has_plain_letters(locale) ? new_array_or_decline(value.type(), value.length) : nullptr;
  Object* result = changed != nullptr ? new_object_or_decline(string.type()) : nullptr;
  if (result == nullptr) return std::nullopt;
  std::ranges::transform(words, changed->data<uint64_t>(),
                         [&](uint64_t word) { return word ^ changes_in(word); });
  HeapRef<Array>(*result, library_layout.string_value) = changed;
  return result;
}

constexpr Binding kTable[] = {
    speeding_up("java/lang/StringLatin1"),
    bind_static<"equals", "([B[B)Z", arrays_equal<jbyte>>(),
    bind_static<"compareTo", "([B[B)I", compare<Latin1, Latin1>>(),
    bind_static<"compareToUTF16", "([B[B)I", compare<Latin1, Utf16>>(),
    bind_static<"indexOfChar", "([BIII)I", index_of_char<Latin1>>(),
    bind_static<"indexOf", "([BI[BII)I", index_of<Latin1, Latin1>>(),
    bind_static<"toLowerCase", "(Ljava/lang/String;[BLjava/util/Locale;)Ljava/lang/String;",
                change_case<'A'>>(),
    bind_static<"toUpperCase", "(Ljava/lang/String;[BLjava/util/Locale;)Ljava/lang/String;",
                change_case<'a'>>(),
    bind_static<"inflate", "([BI[CII)V", widen<Latin1, Chars>>(),
    bind_static<"inflate", "([BI[BII)V", widen<Latin1, Utf16>>(),

    speeding_up("java/lang/StringUTF16"),
    bind_static<"equals", "([B[B)Z", arrays_equal<jbyte>>().until(21),
    bind_static<"compareTo", "([B[B)I", compare<Utf16, Utf16>>(),
    bind_static<"compareToLatin1", "([B[B)I", compare<Utf16, Latin1>>(),
    bind_static<"indexOfChar", "([BIII)I", index_of_char<Utf16>>(),
    bind_static<"indexOf", "([B[B)I", index_of_whole<Utf16, Utf16>>(),
    bind_static<"indexOf", "([BI[BII)I", index_of<Utf16, Utf16>>(),
    bind_static<"indexOfLatin1", "([B[B)I", index_of_whole<Utf16, Latin1>>(),
    bind_static<"indexOfLatin1", "([BI[BII)I", index_of<Utf16, Latin1>>(),
    bind_static<"compress", "([CI[BII)I", encode<Chars, kLastLatin1>>(),
    bind_static<"compress", "([BI[BII)I", encode<Utf16, kLastLatin1>>(),
    bind_static<"toBytes", "([CII)[B", to_utf16_bytes>(),
    bind_static<"getChars", "([BII[CI)V", get_chars>(),

    speeding_up("java/lang/StringCoding"),
    bind_static<"hasNegatives", "([BII)Z", has_negatives>(),
    bind_static<"countPositives", "([BII)I", count_positives>().since(21),
    bind_static<"implEncodeISOArray", "([BI[BII)I", encode<Utf16, kLastLatin1>>(),
    bind_static<"implEncodeAsciiArray", "([CI[BII)I", encode<Chars, kLastAscii>>(),

    speeding_up("sun/nio/cs/ISO_8859_1$Encoder"),
    bind_static<"implEncodeISOArray", "([CI[BII)I", encode<Chars, kLastLatin1>>(),
};

}  // namespace

extern constexpr Bindings kStringShortcuts = kTable;

}  // namespace tamp
