// How the values of a flat loop move from one iteration to the next.
#pragma once

#include "jit/optimizer/vector/flat_loop.h"

namespace tamp::jit::optimizer {

struct Motion {
  // What each iteration adds, if that is a small constant. It is zero for a value that all lanes share.
  std::optional<int64_t> stride = 0;
  bool changes_in_inner_loop = false;
  // Scalar code can work out the value for any one lane, without the iterations before it.
  bool is_recomputable = true;

  bool is_shared() const { return stride == 0; }
  bool is_known_at_entry() const { return stride && !changes_in_inner_loop; }
  bool is_invariant() const { return is_shared() && !changes_in_inner_loop; }
  bool operator==(const Motion&) const = default;
};

class Motions {
 public:
  Motions(const Graph& graph, const FlatLoop& loop);

  Motion of(const Node* value) const { return motions_.get(value); }
  // `to - from`, if that is the same small constant in every iteration.
  std::optional<int64_t> distance(Node* from, Node* to, int depth = 0) const;
  // Of a variable that gains the same in each iteration, though that is no small constant. Otherwise null.
  Node* long_step_of(const Node& phi) const;

 private:
  Motion motion_of(const Node& node) const;
  std::optional<int64_t> stride_of(const Node& node) const;
  bool settle_inner_phis();

  const FlatLoop& loop_;
  NodeMap<Motion> motions_;
};

}  // namespace tamp::jit::optimizer
