// How many threads work in a pause, unless the options say.
#ifndef GANGWAY_GC_WORKER_COUNT_H_
#define GANGWAY_GC_WORKER_COUNT_H_

#include <algorithm>
#include <cstdint>

namespace gangway::gc {

constexpr uint32_t DefaultParallelWorkers(uint32_t processors) {
  // A pause of a few milliseconds cannot keep more than this busy.
  constexpr uint32_t kUsefulWorkers = 8;
  return std::min(processors, kUsefulWorkers);
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKER_COUNT_H_
