// A profile's size has a bound, and what it has measured is still counted beyond that.
#include <gtest/gtest.h>

#include "runtime/inspect/recording.h"

namespace tamp::inspect {
namespace {

TEST(ProfileLimits, AFullTreeKeepsTheThreadAndTheInnermostFrame) {
  constexpr int kDepth = 24, kStacks = 100'000;
  const Place thread = {Place::Kind::Thread}, omitted = {Place::Kind::Omitted};
  const Place frames[] = {{Place::Kind::Interpreted}, {Place::Kind::Compiled}};
  StackTree tree;
  for (int path = 0; path < kStacks; path++) {
    Stack stack = {&thread};
    for (int depth = 0; depth < kDepth; depth++)
      stack.push_back(&frames[path * 97 >> (kDepth - 1 - depth) & 1]);
    tree.at(tree.node_for(stack, omitted)) += {1, 1};
  }
  EXPECT_LE(tree.nodes().size(), tuning::kMostStackNodes);
  int64_t in_second_frame = 0, shortened = 0;
  tree.for_each_stack([&](const Stack& stack, const Measure& measure) {
    EXPECT_EQ(stack.front(), &thread);
    if (stack.back() == &frames[1]) in_second_frame += measure.samples;
    if (stack[1] == &omitted) shortened += measure.samples;
  });
  EXPECT_EQ(in_second_frame, kStacks / 2);
  EXPECT_GT(shortened, 0);
}

TEST(ProfileLimits, TheEventLogKeepsBothEnds) {
  constexpr int kEvents = 3 * tuning::kMostEvents;
  EventLog log;
  for (int i = 0; i < kEvents; i++) log.add({.start_ms = static_cast<double>(i)});
  const std::vector<Event> kept = log.all();
  EXPECT_EQ(kept.size(), tuning::kMostEvents);
  EXPECT_EQ(log.omitted_count(), kEvents - std::ssize(kept));
  EXPECT_EQ(kept.front().start_ms, 0);
  EXPECT_EQ(kept.back().start_ms, kEvents - 1);
}

}  // namespace
}  // namespace tamp::inspect
