#include "runtime/jdk/templates/native_memory.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "base/memory/off_heap_allocator.h"
#include "base/os/pages.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/zip/zlib_streams.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

struct Block {
  struct Pointer {
    size_t field;     // As an offset in the image.
    size_t distance;  // From the start of the block.
  };

  std::span<char> bytes;
  bool is_zlib_stream = false;
  std::vector<Pointer> pointers;
};

// A program may have aligned its data within the block, to at most the block's size. So the copy is
// placed at the same distance from such a boundary. Small blocks of one size lie in a row, so that
// takes a few tries.
void* CopyAligned(std::span<char> block, OffHeapAllocator& memory) {
  const size_t alignment = std::min(std::bit_floor(block.size()), kPageBytes);
  auto misses = [&](void* copy) {
    return (std::bit_cast<uintptr_t>(copy) - std::bit_cast<uintptr_t>(block.data())) % alignment !=
           0;
  };
  std::vector<void*> rejected;
  void* copy = nullptr;
  while ((copy = memory.Allocate(block.size())) != nullptr && misses(copy))
    rejected.push_back(copy);
  for (void* each : rejected) memory.Free(each);
  return copy != nullptr ? std::memcpy(copy, block.data(), block.size()) : nullptr;
}

// The template's own copies.
class SavedBlocks {
 public:
  bool Add(Block block) {
    char* copy = Copy(block, memory_);
    block.bytes = {copy, block.bytes.size()};
    blocks_.push_back(std::move(block));
    return copy != nullptr;
  }

  bool Restore(JavaThread& tenant) {
    return std::ranges::all_of(blocks_, [&](const Block& block) {
      char* copy = Copy(block, tenant.vm().off_heap());
      if (copy == nullptr) return false;
      for (const Block::Pointer& pointer : block.pointers)
        *reinterpret_cast<char**>(tenant.heap_base + pointer.field) = copy + pointer.distance;
      return true;
    });
  }

 private:
  char* Copy(const Block& block, OffHeapAllocator& memory) {
    if (!block.is_zlib_stream) return static_cast<char*>(CopyAligned(block.bytes, memory));
    ScopedLock lock(streams_mutex_);
    return static_cast<char*>(CopyZlibStream(block.bytes.data(), memory));
  }

  MemoryAccount account_;
  OffHeapAllocator memory_{account_};
  std::vector<Block> blocks_;
  Mutex streams_mutex_{LockRank::kSavedStreams};
};

// The attributes of files are left out, since a guest can give those any value.
bool KeepsAddresses(const Class& type) {
  const std::string_view name = type.name();
  return type.loader->is_library() && !name.starts_with("java/nio/file/") &&
         (name.starts_with("java/nio/") || name.starts_with("sun/nio/") ||
          name.starts_with("jdk/internal/") || name.starts_with("java/util/zip/"));
}

class Survey {
 public:
  Survey(JavaThread& thread, const gc::Image& image)
      : thread_(thread),
        image_(image),
        is_trusted_(thread.vm().Part<Permissions>().Has(Permission::kTrusted)) {
    for (Object* object : image.objects) {
      const Class& type = thread.ClassOf(object);
      for (const Field* field : LongFieldsOf(type)) Visit(object, *field);
      if (&type != thread.universe().class_class) continue;
      for (const Field& field : ClassOfMirror(thread, object).fields) {
        if (field.is_static() && field.type == BasicType::kLong) Visit(object, field);
      }
    }
  }

  std::map<char*, Block>& blocks() { return blocks_; }
  const std::set<std::string>& fixed_fields() const { return fixed_fields_; }

 private:
  const std::vector<const Field*>& LongFieldsOf(const Class& type) {
    const auto [entry, is_new] = long_fields_.try_emplace(&type);
    for (const Class* holder = &type; is_new && holder != nullptr; holder = holder->super) {
      for (const Field& field : holder->fields) {
        if (!field.is_static() && field.type == BasicType::kLong) entry->second.push_back(&field);
      }
    }
    return entry->second;
  }

  void Visit(Object* object, const Field& field) {
    const Class& holder = *field.holder;
    const bool is_of_library = KeepsAddresses(holder);
    if (!is_of_library && !is_trusted_) return;
    const auto address = GetField<uint64_t>(thread_, object, field.offset);
    OffHeapAllocator& memory = thread_.vm().off_heap();
    std::span<char> bytes = memory.BlockAt(std::bit_cast<char*>(address));
    // An empty slice may begin where its block ends.
    if (bytes.empty()) bytes = memory.BlockAt(std::bit_cast<char*>(address - 1));
    if (bytes.empty()) return;
    // The value of a static field may have become a constant in code.
    if (!is_of_library || field.is_static()) {
      fixed_fields_.insert(Cat(holder.JavaName(), '.', field.name()));
      return;
    }
    Block& block = blocks_[bytes.data()];
    block.bytes = bytes;
    block.is_zlib_stream |= Is(holder, jdk::kInflaterState) || Is(holder, jdk::kDeflaterState);
    block.pointers.push_back({image_.offsets.at(object) + field.offset,
                              address - std::bit_cast<uint64_t>(bytes.data())});
  }

  JavaThread& thread_;
  const gc::Image& image_;
  const bool is_trusted_;
  std::unordered_map<const Class*, std::vector<const Field*>> long_fields_;
  std::map<char*, Block> blocks_;
  std::set<std::string> fixed_fields_;
};

}  // namespace

void AddNativeMemoryTo(Capture& capture, JavaThread& thread, const gc::Image& image) {
  thread.vm().off_heap().Trim();
  if (!thread.vm().off_heap().HasBlocks()) return;
  Survey survey(thread, image);
  for (const std::string& field : survey.fixed_fields())
    capture.obstacles.push_back(Cat("the address of native memory in the field ", field));
  const auto saved = std::make_shared<SavedBlocks>();
  for (auto& [start, block] : survey.blocks())
    capture.lacks_memory |= !saved->Add(std::move(block));
  capture.restoring_steps.emplace_back(
      [saved](JavaThread& tenant) { return saved->Restore(tenant); });
}

}  // namespace gangway
