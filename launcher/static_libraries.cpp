// What it takes to have fmt and asmjit inside libjvm.so.
#include <fmt/format-inl.h>

#include <cstdio>

// fmt's own compiled part. Its shared library would bring in the shared libstdc++, which slows start-up.
template auto fmt::detail::dragonbox::to_decimal(float) noexcept -> decimal_fp<float>;
template auto fmt::detail::dragonbox::to_decimal(double) noexcept -> decimal_fp<double>;
template auto fmt::detail::thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl(locale_ref) -> char;
template fmt::detail::locale_ref::locale_ref(const std::locale&);
template auto fmt::detail::locale_ref::get<std::locale>() const -> std::locale;

// Debian's libasmjit.a refers to `stderr` in a way that a shared library cannot hold. The linker's
// --wrap=stderr sends every use to this copy instead.
extern "C" {
extern FILE* __real_stderr __attribute__((visibility("default")));
FILE* __wrap_stderr;
}

__attribute__((constructor(101))) static void copy_stderr() { __wrap_stderr = __real_stderr; }
