#include "jit/code/code_space.h"

#include <algorithm>
#include <utility>

#include "base/os/code_pages.h"
#include "base/os/pages.h"
#include "base/sizes.h"

namespace gangway::jit {
namespace {

size_t Aligned(size_t bytes) {
  return (bytes + CodeSpace::kAlignment - 1) / CodeSpace::kAlignment * CodeSpace::kAlignment;
}

}  // namespace

CodeSpace::~CodeSpace() { account_.Release(charged_bytes_, MemoryUse::kMachineCode); }

bool CodeSpace::Reserve() {
  // A Java compiler at full speed needs about a tenth of this.
  constexpr size_t kMostBytes = 128 * kMiB;
  const size_t capacity = std::min(kMostBytes, account_.limit() / 8 / kPageBytes * kPageBytes);
  start_ = MapCodePages(capacity);
  if (start_ == nullptr) return false;
  mapping_.reset(start_, [capacity](char* start) { UnmapPages(start, capacity); });
  free_.Add(0, capacity);
  return true;
}

std::shared_ptr<const void> CodeSpace::GiveAway() {
  start_ = nullptr;
  used_bytes_ = 0;
  free_ = {};
  users_.clear();
  return std::exchange(mapping_, nullptr);
}

std::optional<uint32_t> CodeSpace::Add(size_t bytes,
                                       absl::FunctionRef<void(char*, uint32_t)> write) {
  bytes = Aligned(bytes);
  const std::optional<size_t> found = free_.Take(bytes);
  if (!found) return {};
  const auto offset = static_cast<uint32_t>(*found);
  const size_t first = offset / kPageBytes;
  const size_t end = (offset + bytes - 1) / kPageBytes + 1;
  users_.resize(std::max(users_.size(), end));
  const std::span<uint8_t> users = std::span(users_).subspan(first, end - first);
  const size_t new_bytes = kPageBytes * std::ranges::count(users, 0);
  if (!account_.TryCharge(new_bytes, MemoryUse::kMachineCode)) {
    free_.Add(offset, bytes);
    return {};
  }
  charged_bytes_ += new_bytes;
  used_bytes_ += bytes;
  for (uint8_t& count : users) ++count;
  if (WriteCodePages({start_ + offset, bytes}, [&](char* to) { write(to, offset); })) return offset;
  Remove(offset, bytes);
  return {};
}

void CodeSpace::Remove(uint32_t offset, size_t bytes) {
  bytes = Aligned(bytes);
  used_bytes_ -= bytes;
  free_.Add(offset, bytes);
  // Only the first and the last page can have other users.
  size_t first = offset / kPageBytes;
  size_t end = (offset + bytes - 1) / kPageBytes + 1;
  for (size_t page = first; page < end; ++page) --users_[page];
  while (first < end && users_[first] != 0) ++first;
  while (first < end && users_[end - 1] != 0) --end;
  if (first == end) return;

  const std::span<uint8_t> users = std::span(users_).subspan(first, end - first);
  if (!DiscardCodePages({start_ + first * kPageBytes, users.size() * kPageBytes})) {
    for (uint8_t& count : users) count = 1;
    return;
  }
  const size_t freed = kPageBytes * std::ranges::count(users, 0);
  charged_bytes_ -= freed;
  account_.ReleaseReclaimed(freed, MemoryUse::kMachineCode);
}

}  // namespace gangway::jit
