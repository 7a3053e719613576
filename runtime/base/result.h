// A Java exception is a return value. The throwable waits on the Thread; a failed Result says that there is
// one. No C++ exception or longjmp crosses a Java frame.
#pragma once

#include <type_traits>
#include <utility>

namespace tamp {

// What `Thread::raise` returns: converts to a failed Result of any type.
struct [[nodiscard]] Thrown {};

template <typename T>
class [[nodiscard]] Result {
 public:
  template <typename From>
  requires std::is_convertible_v<From, T>
  constexpr Result(From&& value) : value_(std::forward<From>(value)), ok_(true) {}
  constexpr Result(Thrown /*unused*/) {}

  constexpr bool ok() const { return ok_; }
  constexpr T value() && { return std::move(value_); }
  constexpr const T& value() const& { return value_; }

 private:
  T value_{};
  bool ok_ = false;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  constexpr Result() = default;
  constexpr Result(Thrown /*unused*/) : ok_(false) {}

  constexpr bool ok() const { return ok_; }
  constexpr void value() const {}

 private:
  bool ok_ = true;
};

}  // namespace tamp

// Yields the value of a Result, or passes its exception on to the caller.
#define TRY(...)                       \
  ({                                   \
    auto try_result = (__VA_ARGS__);   \
    if (!try_result.ok()) [[unlikely]] \
      return ::tamp::Thrown{};         \
    std::move(try_result).value();     \
  })
