#include "gc/core/heap/heap_image.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <thread>

#include "gc/core/heap/field_walk.h"
#include "gc/core/space/block_offset_table.h"
#include "gc/image.h"

namespace gangway::gc {
namespace {

constexpr uint64_t kMagic = 0x3150414548'5747;  // "GWHEAP1"

struct ImageHeader {
  size_t BlockOffsetBytes() const {
    return AlignObjectSize(DivideUp(objects_end, size_t{1} << BlockOffsetTable::kShift));
  }
  size_t SlotsOffset() const { return objects_end + BlockOffsetBytes(); }
  size_t StatesOffset() const { return SlotsOffset() + size_t{root_limit} * reference_size; }
  size_t ImageBytes() const { return StatesOffset() + size_t{root_limit} * sizeof(uint32_t); }

  uint64_t magic;
  uint64_t objects_end;
  uint64_t reference_size;
  RootId root_limit;
  RootId first_free_root;
};

constexpr size_t kFirstObjectOffset = kArrayDataOffset + sizeof(ImageHeader);

constexpr int kGroups = 3;

// Mirrors hold static fields, so they are the most likely to be written. Primitive arrays are the
// least.
int Group(const Shape& shape) {
  if (shape.kind == ShapeKind::kExtended) return 0;
  return shape.kind == ShapeKind::kPrimitiveArray ? 2 : 1;
}

// It follows references of any strength.
class ImageWriter {
 public:
  explicit ImageWriter(CollectedHeap& heap)
      : heap_(heap), roots_(heap.roots()), width_(ReferenceSize(heap.config().collector)) {}

  Image Write() {
    const RootId root_limit = roots_.limit();
    FindObjects(root_limit);
    const ImageHeader header{.magic = kMagic,
                             .objects_end = PlaceObjects(),
                             .reference_size = width_,
                             .root_limit = root_limit,
                             .first_free_root = roots_.first_free()};
    std::vector<char> image(header.ImageBytes());
    char* base = image.data();
    const BlockOffsetTable offsets(base, reinterpret_cast<uint8_t*>(base + header.objects_end));
    offsets.Fill(base, base + kFirstObjectOffset);
    std::memcpy(base + kArrayDataOffset, &header, sizeof header);
    for (Object* object : objects_) {
      char* copy = base + offsets_[object];
      offsets.Record(copy, copy + CopyObject(object, copy));
    }
    for (RootId id = 1; id < root_limit; ++id) {
      CopyField(roots_.slot(id), base + header.SlotsOffset() + size_t{id} * width_);
    }
    roots_.SaveStates({reinterpret_cast<uint32_t*>(base + header.StatesOffset()), root_limit});
    return {std::move(image), std::move(objects_), std::move(offsets_)};
  }

 private:
  // Depth first, so that what is used together lies together.
  void FindObjects(RootId root_limit) {
    std::vector<Object*> stack;
    auto reach = [&](void* field) {
      Object* object = heap_.PeekField(field);
      if (object != nullptr && offsets_.emplace(object, 0).second) stack.push_back(object);
    };
    for (RootId id = 1; id < root_limit; ++id) {
      for (reach(roots_.slot(id)); !stack.empty();) {
        objects_.push_back(stack.back());
        stack.pop_back();
        ForEachFieldOfAnyWidth(heap_, objects_.back(), reach);
      }
    }
  }

  size_t PlaceObjects() {
    size_t end = kFirstObjectOffset;
    for (int group = 0; group < kGroups; ++group) {
      for (Object* object : objects_) {
        if (Group(heap_.model().ShapeOf(object)) != group) continue;
        offsets_[object] = end;
        end += heap_.model().SizeOf(object);
      }
    }
    return end;
  }

  size_t CopyObject(Object* object, char* copy) {
    const size_t size = heap_.model().SizeOf(object);
    std::memcpy(copy, AddressOf(object), size);
    std::atomic<uint64_t>& word = ObjectAt(copy)->header();
    word &= ~(header::kTagMask | header::kAgeMask);
    // A heap that had to store the hash itself would get a private copy of the page.
    if ((word & header::kHashMask) == 0) word |= NextHash() << header::kHashShift;
    ForEachFieldOfAnyWidth(heap_, object, [&](void* field) {
      CopyField(field, copy + (static_cast<char*>(field) - AddressOf(object)));
    });
    return size;
  }

  // It is never 0.
  uint64_t NextHash() {
    constexpr uint64_t kHashes = (uint64_t{1} << header::kHashBits) - 1;
    return 1 + hashes_() % kHashes;
  }

  void CopyField(void* field, char* copy) {
    Object* target = heap_.PeekField(field);
    const uint64_t bits = target == nullptr ? 0 : heap_.EncodeForImage(offsets_[target]);
    std::memcpy(copy, &bits, width_);
  }

  CollectedHeap& heap_;
  RootStorage& roots_;
  const uint32_t width_;
  std::minstd_rand hashes_;  // NOLINT(cert-msc51-cpp): an image is the same each time.
  std::vector<Object*> objects_;
  std::unordered_map<Object*, size_t> offsets_;
};

}  // namespace

Image CollectedHeap::WriteImage() {
  AssertInPause();
  return ImageWriter(*this).Write();
}

std::vector<char> Heap::SaveImage(Mutator& self) {
  Collect(self, "Heap Image");
  std::vector<char> bytes;
  while (!RunBetweenCycles(self, [&] { bytes = WriteImage().bytes; })) std::this_thread::yield();
  return bytes;
}

SetupError MapImage(CollectedHeap& heap, std::span<const uint8_t>& block_offsets) {
  const ImageLocation& image = heap.config().image;
  char* base = heap.regions().base();
  // Reading a mapping past the end of its file would raise a signal.
  struct stat file;
  if (image.size < kFirstObjectOffset || fstat(image.descriptor, &file) != 0 ||
      static_cast<size_t>(file.st_size) < image.offset + image.size) {
    return SetupError::kBadImage;
  }
  if (!MapFileOverPages(base, image.size, image.descriptor, image.offset)) {
    return errno == ENOMEM || errno == EAGAIN ? SetupError::kNoPages : SetupError::kBadImage;
  }
  const auto& header = *reinterpret_cast<const ImageHeader*>(base + kArrayDataOffset);
  if (header.magic != kMagic || header.reference_size != ReferenceSize(heap.config().collector) ||
      header.objects_end > image.size || header.ImageBytes() != image.size) {
    return SetupError::kBadImage;
  }
  heap.regions().SetBootEnd(base + header.objects_end);
  block_offsets = {reinterpret_cast<uint8_t*>(base + header.objects_end),
                   header.BlockOffsetBytes()};
  return heap.roots().Restore(header.root_limit, header.first_free_root,
                              base + header.SlotsOffset(), base + header.StatesOffset())
             ? SetupError::kNone
             : SetupError::kOverLimit;
}

}  // namespace gangway::gc
