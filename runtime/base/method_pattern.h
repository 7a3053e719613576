// A pattern that selects methods on the command line, such as `java.util.HashMap.get*`.
#pragma once

#include <string>
#include <string_view>

namespace tamp {

class MethodPattern {
 public:
  // `*` matches any run of characters. `/`, `.` and `::` all separate names. A pattern that holds `(` also
  // matches the descriptor.
  explicit MethodPattern(std::string_view text);

  bool matches(std::string_view class_name, std::string_view method_name, std::string_view descriptor) const;
  const std::string& text() const { return text_; }
  bool ever_matched() const { return ever_matched_; }

 private:
  std::string text_;
  std::string glob_;
  mutable bool ever_matched_ = false;
};

}  // namespace tamp
