#include "runtime/thread/continuation/stack_chunk.h"

#include <algorithm>

#include "runtime/object/allocation.h"
#include "runtime/object/fields.h"

namespace gangway {

Object* StackChunk::New(JavaThread& thread, const Class& type, const FrameCopy& frames,
                        std::span<const HeldLock> locks, Wait wait, Handle waiter) {
  constexpr size_t kMostLocks = (1U << 24) - 1;
  if (locks.size() > kMostLocks) return nullptr;
  const size_t references = (wait != Wait::kNone ? 1 : 0) + locks.size() + frames.references.size();
  const size_t bytes = gc::AlignObjectSize(type.shape.size + references * ReferenceSize(thread) +
                                           sizeof(Header) + locks.size() + frames.bytes.size());
  Object* object = AllocateOrNull(thread, type, bytes, static_cast<int32_t>(references));
  if (object == nullptr) return nullptr;

  const NoSafepointScope no_safepoint(thread);
  gc::WithPolicy(thread.collector, [&]<typename P>(P) {
    auto* field = object->At<typename P::Field>(type.shape.size);
    if (wait != Wait::kNone) P::Store(thread, object, field++, *waiter);
    for (const HeldLock& lock : locks) P::Store(thread, object, field++, lock.object);
    for (FrameReference each : frames.references)
      P::Store(thread, object, field++, each.Get(thread));
  });
  const StackChunk chunk(thread, object);
  *chunk.header_ = {static_cast<uint32_t>(frames.slots),
                    static_cast<uint32_t>(locks.size() & kMostLocks), wait};
  std::ranges::copy(frames.bytes,
                    std::ranges::transform(locks, chunk.flags(), &HeldLock::outermost).out);
  return object;
}

StackChunk::StackChunk(JavaThread& thread, Object* chunk)
    : thread_(thread),
      references_(chunk->At<char>(thread.ClassOf(chunk).shape.size)),
      header_(reinterpret_cast<Header*>(references_ +
                                        size_t{*chunk->At<uint32_t>(gc::kExtendedCountOffset)} *
                                            ReferenceSize(thread))) {}

Object* StackChunk::waiter() const {
  return wait() != Wait::kNone ? LoadReference(thread_, references_) : nullptr;
}

HeldLock StackChunk::LockAt(size_t index) const {
  return {LoadReference(thread_, ReferenceAfterWaiter(index)), flags()[index] != 0};
}

SavedFrames StackChunk::frames() const {
  return {ReferenceAfterWaiter(lock_count()), flags() + lock_count()};
}

char* StackChunk::ReferenceAfterWaiter(size_t index) const {
  return references_ + (index + (wait() != Wait::kNone ? 1 : 0)) * ReferenceSize(thread_);
}

}  // namespace gangway
