// All that can be said about one compilation, worked out only when it is asked for.
#pragma once

#include <memory>

#include "jit/x64/compilation.h"
#include "runtime/inspect/compilation_report.h"

namespace tamp::jit {

class Report final : public inspect::CompilationReport {
 public:
  // The code has just been installed. Unless `wants_notes`, only `why` may be asked.
  explicit Report(Compilation compilation);

  std::string why() const override;
  void locate(std::span<const uint8_t* const> addresses, const Visit& visit) const override;
  const inspect::Remark* escape_at(const CodePosition& position) const override;
  inspect::Listing listing() const override;
  // As -Xjit:inlining prints it.
  std::string inlining_tree() const;

 private:
  // Those of the compilation, or else its journal read into `storage`.
  const CompilationNotes& notes(CompilationNotes& storage) const;

  const CompiledCode& compiled_;
  const bool follows_discard_;
  const bool follows_loop_entry_;
  const bool follows_refusal_;  // by the optimiser
  const std::unique_ptr<const Journal> journal_;
  const std::unique_ptr<const CompilationNotes> notes_;
};

}  // namespace tamp::jit
