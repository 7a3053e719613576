#include "runtime/heap/space/boehm.h"

#define GC_NO_THREAD_REDIRECTS
#include <fmt/core.h>
#include <gc/gc.h>
#include <gc/gc_mark.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/check.h"
#include "runtime/base/java_types.h"
#include "runtime/base/system/machine.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/heap/space/address_steering.h"

namespace tamp::heap::boehm {
namespace {

constexpr unsigned kMajorVersion = 8, kMinorVersion = 2;
static_assert(GC_VERSION_MAJOR == kMajorVersion && GC_VERSION_MINOR == kMinorVersion,
              "check the behaviours that boehm.h lists against this version");

// Boehm shares work out by the cell, so a marker's turn is a cell whose mark procedure does the marking.
constexpr int kTurnsPerMarker = 6;
void* turns[tuning::kMaxMarkers * kTurnsPerMarker];
const std::function<void()>* mark_objects = nullptr;
const std::function<void()>* finish_marking = nullptr;

void check_version() {
  const unsigned major = GC_get_version() >> 16, minor = GC_get_version() >> 8 & 0xff;
  if (major != kMajorVersion || minor != kMinorVersion)
    fatal(
        fmt::format("tamp needs Boehm GC {}.{}, but has {}.{}", kMajorVersion, kMinorVersion, major, minor));
}

// Variables such as GC_DONT_GC are meant for other programs that use Boehm, and would undo tamp's settings.
char** own_environment() {
  static auto& variables = *new std::vector<char*>();  // another thread may be reading them
  for (char** variable = environ; variable != nullptr && *variable != nullptr; variable++) {
    if (!std::string_view(*variable).starts_with("GC_")) variables.push_back(*variable);
  }
  variables.insert(variables.end(), {const_cast<char*>("GC_UNMAP_THRESHOLD=0"), nullptr});
  return variables.data();
}

// Boehm takes two signals for stopping threads, which it will never do, so the program gets them back.
void initialize_without_signals() {
  const int signals[] = {GC_get_suspend_signal(), GC_get_thr_restart_signal()};
  struct sigaction actions[std::size(signals)];
  sigset_t mask;
  for (size_t i = 0; i < std::size(signals); i++) sigaction(signals[i], nullptr, &actions[i]);
  pthread_sigmask(SIG_SETMASK, nullptr, &mask);

  char** const environment = std::exchange(environ, own_environment());
  GC_INIT();
  environ = environment;
  GC_disable();
  GC_unregister_my_thread();

  for (size_t i = 0; i < std::size(signals); i++) sigaction(signals[i], &actions[i], nullptr);
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
}

void prepare_markers() {
  const unsigned procedure =
      GC_new_proc([](GC_word* /*turn*/, GC_ms_entry* top, GC_ms_entry* /*limit*/, GC_word) {
        (*mark_objects)();
        return top;
      });
  const unsigned kind =
      GC_new_kind(GC_new_free_list(), GC_MAKE_PROC(procedure, 0), /*add_size=*/0, /*clear=*/1);
  for (int i = 0; i < marker_count() * kTurnsPerMarker; i++)
    turns[i] = GC_generic_malloc(sizeof(void*), static_cast<int>(kind));
  GC_set_push_other_roots([] { GC_push_all_eager(std::begin(turns), std::end(turns)); });
  GC_set_on_collection_event([](GC_EventType event) {
    if (event == GC_EVENT_MARK_END) (*finish_marking)();
  });
}

void* take_single_page() { return GC_malloc_atomic_uncollectable(tuning::kPageBytes); }

// The few pages with which Boehm starts lie outside the range. One stays free, too small for any run.
void use_up_first_pages() {
  GC_set_max_heap_size(1);
  std::vector<void*> pages;
  while (void* page = take_single_page()) pages.push_back(page);
  GC_free(pages[pages.size() / 2]);
}

// After a failed allocation, a collection would write to the record that only a registered thread has.
void forget_failures() { GC_free(take_single_page()); }

bool expand(size_t bytes, bool wants_low_addresses) {
  std::optional<LowAddressSteering> steering;
  if (wants_low_addresses) steering.emplace(bytes);
  GC_set_max_heap_size(0);
  const bool has_grown = GC_expand_hp(bytes) != 0;
  GC_set_max_heap_size(1);
  return has_grown;
}

}  // namespace

Range start(size_t bytes, bool wants_low_addresses) {
  check_version();
  GC_set_all_interior_pointers(0);
  GC_set_no_dls(1);
  GC_set_dont_precollect(1);
  GC_set_markers_count(marker_count());
  GC_set_warn_proc(GC_ignore_warn_proc);
  initialize_without_signals();
  prepare_markers();
  use_up_first_pages();

  const auto in_blocks = [](size_t some_bytes) {
    return some_bytes / tuning::kBlockBytes * tuning::kBlockBytes;
  };
  for (bytes = in_blocks(bytes); !expand(bytes, wants_low_addresses); bytes = in_blocks(bytes - bytes / 4)) {
    if (bytes < tuning::kHeapReserveBytes) exit_for_lack_of_memory("the heap");
  }
  // Boehm does not say where the range lies, but hands it out from the bottom.
  char* first = take_pages(tuning::kBlockBytes);
  give_back(first);
  return {first, first + bytes};
}

char* take_pages(size_t bytes) { return static_cast<char*>(GC_malloc_atomic_ignore_off_page(bytes)); }

void give_back(char* pages) { GC_free(pages); }

int marker_count() {
  static const int count = std::min(available_processors(), tuning::kMaxMarkers);
  return count;
}

void collect(const std::function<void()>& mark, const std::function<void()>& finish) {
  static std::once_flag first_collection;  // most short programs never need the threads
  std::call_once(first_collection, GC_start_mark_threads);
  mark_objects = &mark;
  finish_marking = &finish;
  forget_failures();
  GC_enable();
  GC_gcollect();
  GC_disable();
}

void set_live(char* pages, bool is_live) { (is_live ? GC_set_mark_bit : GC_clear_mark_bit)(pages); }

}  // namespace tamp::heap::boehm
