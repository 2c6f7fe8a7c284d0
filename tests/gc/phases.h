// What each concurrent collector calls the phases at which tests hold a cycle.
#ifndef GANGWAY_TESTS_GC_PHASES_H_
#define GANGWAY_TESTS_GC_PHASES_H_

#include "gc/heap_config.h"

namespace gangway::gc {

struct Phases {
  Collector collector;
  const char* roots;
  const char* mark;
  const char* mark_end;
  const char* references;
  const char* move;
};

inline constexpr Phases kPhases[] = {
    {Collector::kShenandoah, "marking roots", "marking", "Final Mark", "weak references",
     "evacuation"},
    {Collector::kZ, "Mark Roots", "Mark", "Mark End", "Process Non-Strong References", "Relocate"},
};

// Where any collector has taken its snapshot and traced nothing yet.
constexpr const char* MarkPhaseOf(Collector collector) {
  return collector == Collector::kShenandoah ? "marking" : "Mark";
}

}  // namespace gangway::gc

#endif  // GANGWAY_TESTS_GC_PHASES_H_
