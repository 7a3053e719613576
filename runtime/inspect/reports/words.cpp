#include "runtime/inspect/reports/words.h"

#include <fmt/core.h>

namespace tamp::inspect {
namespace {

std::string wrapped(std::string_view text, std::string_view indent) {
  constexpr size_t kColumns = 100;
  std::string lines;
  while (!text.empty()) {
    const size_t room = kColumns - indent.size();
    size_t end = text.size() <= room ? text.size() : text.rfind(' ', room);
    if (end == std::string_view::npos) end = std::min(text.find(' '), text.size());
    lines += fmt::format("{}{}\n", indent, text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

}  // namespace

std::string printable(std::string_view utf8) {
  constexpr uint8_t kDelete = 0x7f, kLeadOfLatin1 = 0xc2, kEndOfControls = 0xa0;
  std::string text;
  for (const char letter : utf8) {
    const auto byte = static_cast<uint8_t>(letter);
    if (!text.empty() && static_cast<uint8_t>(text.back()) == kLeadOfLatin1 && byte < kEndOfControls)
      text.back() = '?';
    else
      text += byte < ' ' || byte == kDelete ? '?' : letter;
  }
  return text;
}

std::string size_text(int64_t bytes) {
  constexpr const char* kUnits[] = {"KB", "MB", "GB", "TB"};
  constexpr double kStep = 1024;
  double size = static_cast<double>(bytes) / kStep;
  size_t unit = 0;
  for (; size >= kStep && unit + 1 < std::size(kUnits); unit++) size /= kStep;
  return fmt::format("{:.{}f} {}", size, size < 100 ? 1 : 0, kUnits[unit]);
}

std::string_view without_descriptor(std::string_view method) { return method.substr(0, method.rfind('(')); }

std::string holder_text(const ThreadAtLock& holder) {
  return fmt::format("held by \"{}\"{}{}", holder.thread, holder.frame.empty() ? "" : " in ", holder.frame);
}

std::string findings_text(std::span<const Finding> findings) {
  constexpr std::string_view kIndent = "     ";
  std::string text;
  for (int rank = 1; const Finding& finding : findings) {
    text += fmt::format("  {}. {:.0f}% of the time, at {} in {}\n", rank++, 100 * finding.share,
                        printable(finding.place), printable(without_descriptor(finding.method)));
    text += wrapped(printable(finding.text), kIndent) + wrapped(printable(finding.advice), kIndent);
  }
  return text;
}

}  // namespace tamp::inspect
