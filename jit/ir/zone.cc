#include "jit/ir/zone.h"

namespace gangway::jit {

Zone::~Zone() {
  while (newest_ != nullptr) host_.FreeChunk(std::exchange(newest_, newest_->previous));
}

Refusal Zone::Try(absl::FunctionRef<void()> job) {
  if (setjmp(start_) == 0) job();
  return refusal_;
}

void Zone::GiveUp(const char* reason, bool is_passing) {
  refusal_ = {reason, is_passing};
  if (clean_up_ != nullptr) std::exchange(clean_up_, nullptr)(object_to_clean_up_);
  std::longjmp(start_, 1);
}

void* Zone::AllocateInNewChunk(size_t bytes) {
  constexpr size_t kChunkBytes = size_t{64} << 10;
  const bool has_own_chunk = bytes > kChunkBytes / 4;
  const size_t size = has_own_chunk ? bytes + sizeof(Chunk) : kChunkBytes;
  if (size > kMostBytes - bytes_) GiveUp("it takes too much memory to compile");
  Spend(size / 32);
  void* memory = host_.AllocateChunk(size);
  if (memory == nullptr) GiveUp("the VM is short of memory", /*is_passing=*/true);
  bytes_ += size;
  newest_ = new (memory) Chunk{newest_};
  char* start = reinterpret_cast<char*>(newest_ + 1);
  if (!has_own_chunk) {
    top_ = start + bytes;
    end_ = static_cast<char*>(memory) + size;
  }
  return start;
}

void Zone::CheckBudget() {
  constexpr size_t kStepsPerCheck = 4096;
  if (steps_ > kMostSteps) GiveUp("it takes too long to compile");
  if (host_.IsCancelled()) GiveUp("it was interrupted", /*is_passing=*/true);
  next_check_ = steps_ + kStepsPerCheck;
}

}  // namespace gangway::jit
