// One test for each behaviour that runtime/heap/space/boehm.h lists, by its number there. Each starts a Boehm
// of its own, in a new process.
#include "runtime/heap/space/boehm.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <thread>

#include "runtime/base/check.h"
#include "runtime/base/options.h"
#include "runtime/heap/space/address_steering.h"

namespace tamp::heap::boehm {
namespace {

constexpr size_t kPage = 4096, kRun = size_t{1} << 20, kRuns = 64;

// `test` uses CHECK.
void with_fresh_boehm(void (*test)(Range addresses)) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    options.processor_count = 4;
    test(start(kRuns * kRun, /*wants_low_addresses=*/true));
    _exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

void collect_keeping(char* live, char* dead) {
  collect([] {},
          [&] {
            if (live != nullptr) set_live(live, true);
            if (dead != nullptr) set_live(dead, false);
          });
}

TEST(Boehm, No1GivesOneRangeWhereTheKernelHasRoom) {
  with_fresh_boehm([](Range addresses) {
    CHECK(reinterpret_cast<uintptr_t>(addresses.end) <=
          LowAddressSteering::kLowestAddress + addresses.bytes() + LowAddressSteering::kSlackBytes);
    CHECK(take_pages(kRuns * kRun) == addresses.start);
  });
}

TEST(Boehm, No2FailsRatherThanGrow) {
  with_fresh_boehm([](Range addresses) {
    for (size_t i = 0; i < kRuns; i++) CHECK(addresses.contains(take_pages(kRun)));
    CHECK(take_pages(kRun) == nullptr);
  });
}

TEST(Boehm, No3TouchesOnlyTheEndsOfARun) {
  with_fresh_boehm([](Range /*addresses*/) {
    take_pages(kRun);  // which `start` has had already
    char* pages = take_pages(kRun);
    unsigned char is_resident[kRun / kPage];
    CHECK(mincore(pages, kRun, is_resident) == 0);  // which also needs the start of a page
    for (size_t page = 1; page + 1 < std::size(is_resident); page++) CHECK(is_resident[page] % 2 == 0);
    CHECK(std::all_of(pages, pages + kRun, [](char byte) { return byte == 0; }));

    std::memset(pages, 1, kRun);
    give_back(pages);
    CHECK(take_pages(kRun) == pages && pages[kPage] == 1);
  });
}

TEST(Boehm, No4MergesFreeRunsAndKeepsThemMapped) {
  with_fresh_boehm([](Range addresses) {
    std::vector<char*> runs;
    while (char* pages = take_pages(kRun)) runs.push_back(pages);
    runs.back()[kPage] = 1;
    for (size_t step : {0, 1})
      for (size_t i = step; i < runs.size(); i += 2) give_back(runs[i]);
    for (int i = 0; i < 20; i++) collect_keeping(nullptr, nullptr);
    CHECK(runs.back()[kPage] == 1);
    CHECK(take_pages(kRuns * kRun) == addresses.start);
  });
}

TEST(Boehm, No5LetsAnyThreadCollectAndSignalsNone) {
  with_fresh_boehm([](Range /*addresses*/) {
    struct sigaction action = {};
    CHECK(sigaction(SIGPWR, nullptr, &action) == 0 &&
          action.sa_handler == SIG_DFL);  // which ends the process
    std::thread([] { collect_keeping(take_pages(kRun), nullptr); }).join();
    CHECK(take_pages(2 * kRuns * kRun) == nullptr);
    collect_keeping(nullptr, nullptr);
  });
}

TEST(Boehm, No6HasAllMarkersInTheMarkProcedureAtOnce) {
  with_fresh_boehm([](Range /*addresses*/) {
    for (int round = 0; round < 3; round++) {
      std::atomic<int> calls = 0;
      alarm(60);
      collect(
          [&] {
            for (calls++; calls < marker_count();) std::this_thread::yield();
          },
          [] {});
      CHECK(marker_count() == 4 && calls >= 4);
    }
  });
}

TEST(Boehm, No7FreesExactlyTheRunsThatAreNotSetLive) {
  with_fresh_boehm([](Range /*addresses*/) {
    char* live = take_pages(kRuns / 2 * kRun);
    char* dead = take_pages(kRuns / 2 * kRun);
    collect_keeping(live, dead);
    CHECK(take_pages(kRuns / 2 * kRun) == dead);
    CHECK(take_pages(kRun) == nullptr);
  });
}

}  // namespace
}  // namespace tamp::heap::boehm
