#include "gc/workgang/os_thread.h"

#include <utility>

namespace gangway::gc {
namespace {

constexpr size_t kStackBytes = size_t{512} << 10;
// No collector recurses, so this is all that its stack will touch.
constexpr size_t kTouchedStackBytes = size_t{32} << 10;

size_t ChargedBytes() { return kTouchedStackBytes + ThreadLocalBytes(); }

}  // namespace

bool OsThread::Start(const char* name, std::function<void()> body) {
  Join();
  name_ = name;
  body_ = std::move(body);
  handle_ = StartPthread(kStackBytes, Main, this);
  if (handle_) account_.Charge(ChargedBytes(), MemoryUse::kCollector);
  return handle_.has_value();
}

void OsThread::Join() {
  if (!handle_) return;
  pthread_join(*handle_, nullptr);
  handle_.reset();
  account_.Release(ChargedBytes(), MemoryUse::kCollector);
}

void* OsThread::Main(void* thread) {
  auto* self = static_cast<OsThread*>(thread);
  SetCurrentThreadName(self->name_);
  const CpuChargeScope charge(self->cpu_, CpuUse::kCollection);
  self->body_();
  return nullptr;
}

}  // namespace gangway::gc
