#include "base/os/cores.h"

#include <algorithm>

namespace gangway {
namespace {

constinit thread_local const cpu_set_t* cores_before = nullptr;

}  // namespace

cpu_set_t AllowedCores() {
  if (cores_before != nullptr) return *cores_before;
  cpu_set_t cores;
  CPU_ZERO(&cores);
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

uint32_t ProcessorCount() {
  const cpu_set_t cores = AllowedCores();
  return static_cast<uint32_t>(std::max(CPU_COUNT(&cores), 1));
}

AvoidCoreScope::AvoidCoreScope(int core) : allowed_(AllowedCores()) {
  cpu_set_t others = allowed_;
  CPU_CLR(core, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0) cores_before = &allowed_;
}

AvoidCoreScope::~AvoidCoreScope() {
  if (IsInForce()) sched_setaffinity(0, sizeof allowed_, &allowed_);
  cores_before = nullptr;
}

bool AvoidCoreScope::IsInForce() { return cores_before != nullptr; }

}  // namespace gangway
