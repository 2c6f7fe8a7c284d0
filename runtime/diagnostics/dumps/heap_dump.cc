// Writes the heap's classes, roots and objects as HPROF records.
//
// HPROF refers to everything by an identifier. An object's is its address, a class's is the address
// of its mirror, and texts and frames are numbered. Addresses must therefore not change during the
// dump, so all of it is written within the one pause in which the heap is walked.
#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "gc/heap.h"
#include "runtime/diagnostics/dumps/dumps.h"
#include "runtime/diagnostics/dumps/hprof_writer.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/releases/mirrors.h"
#include "runtime/jdk/threads/thread_states.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/backtrace.h"
#include "runtime/object/fields.h"
#include "runtime/vm/heap_host.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using Item = HprofWriter::Item;
using Record = HprofWriter::Record;

// The number of an empty stack trace, which every object gives as the place of its allocation. The
// trace of thread n has the number n + kNoTrace.
constexpr uint32_t kNoTrace = 1;
constexpr uint32_t kUnknownFrame = UINT32_MAX;
constexpr int kNativeLine = -3;
constexpr size_t kIdBytes = 8;

// HPROF's code and size for each BasicType.
constexpr uint8_t kTypeCodes[] = {0, 4, 8, 5, 9, 10, 11, 6, 7, 2};
constexpr uint8_t kTypeBytes[] = {0, 1, 1, 2, 2, 4, 8, 4, 8, kIdBytes};

uint8_t CodeOf(BasicType type) { return kTypeCodes[static_cast<size_t>(type)]; }
size_t BytesOf(BasicType type) { return kTypeBytes[static_cast<size_t>(type)]; }

class HeapDumper {
 public:
  HeapDumper(JavaThread& self, std::FILE* file) : self_(self), out_(file) {}

  // Writes all that must come before the objects.
  void WriteClassesAndRoots() {
    std::vector<const Class*> classes;
    ForEachClass(self_, [&](Class& type) {
      if (!type.is_primitive() && MirrorOf(self_, type) != nullptr) classes.push_back(&type);
    });
    for (const Class* type : classes) Declare(*type);
    out_.Begin(Record::kTrace).U4(kNoTrace).U4(0).U4(0);
    const std::vector<ThreadState> threads = CaptureThreadStates(self_);
    for (size_t i = 0; i < threads.size(); ++i) WriteTrace(threads[i], i + 1);
    for (const Class* type : classes) WriteClass(*type);
    for (size_t i = 0; i < threads.size(); ++i) WriteThreadRoots(threads[i], i + 1);
    WriteGlobalRoots();
  }

  void WriteObject(Object* object) {
    const Class& type = self_.ClassOf(object);
    if (type.is_array()) return WriteArray(object, type);
    if (!classes_.contains(type.id) || IsDumpedClass(object)) return;
    out_.Begin(Item::kInstance).Id(object).U4(kNoTrace).Id(MirrorOf(self_, type));
    out_.U4(classes_[type.id].instance_bytes);
    for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
      for (const Field& field : holder->fields) {
        if (!field.is_static()) WriteValue(object, field.offset, field.type);
      }
      if (HasTail(*holder)) out_.Id(TailOf(object, type));
    }
    if (HasTail(type)) WriteTail(object, type);
  }

  bool Finish() { return out_.Finish(); }

 private:
  struct Static {
    uint64_t name;
    BasicType type;
    uint32_t offset;
  };
  struct ClassEntry {
    uint32_t serial = 0;
    uint32_t instance_bytes = 0;
    std::vector<Static> statics;
  };

  // A StackChunk keeps the references of a virtual thread's frames after its fields, and HPROF
  // knows no such object. So they appear as an Object[], in one more field.
  bool HasTail(const Class& type) const {
    return type.shape.kind == gc::ShapeKind::kExtended && &type != self_.universe().class_class;
  }
  // It lies within the object, and so is no other's identifier.
  static Object* TailOf(Object* object, const Class& type) {
    return object->At<Object>(type.shape.size - gc::kHeaderSize);
  }

  uint64_t Text(std::string_view text) {
    const auto [entry, added] = texts_.try_emplace(std::string(text), texts_.size() + 1);
    if (added) out_.Begin(Record::kText).Number(entry->second, kIdBytes).Bytes(text);
    return entry->second;
  }

  bool IsDumpedClass(Object* object) const {
    return &self_.ClassOf(object) == self_.universe().class_class &&
           classes_.contains(ClassOfMirror(self_, object).id);
  }

  // HPROF gives a class no instance fields of its own, so whatever else its
  // mirror keeps alive appears as statics with names in angle brackets.
  std::vector<Static> StaticsOf(const Class& type) {
    std::vector<Static> statics;
    const Class& class_class = *self_.universe().class_class;
    std::vector<bool> declared(type.mirror_references);
    for (const Field& field : type.fields) {
      const uint64_t name = Text(field.name());
      if (!field.is_static()) continue;
      statics.push_back({name, field.type, field.offset});
      const size_t slot = (field.offset - class_class.shape.size) / ReferenceSize(self_);
      if (slot < declared.size()) declared[slot] = true;
    }
    const auto add_hidden = [&](std::string_view name, uint32_t offset) {
      if (statics.size() < UINT16_MAX &&
          GetField<Object*>(self_, MirrorOf(self_, type), offset) != nullptr) {
        statics.push_back({Text(Cat('<', name, '>')), BasicType::kReference, offset});
      }
    };
    for (const Field& field : class_class.fields) {
      if (!field.is_static() && field.type == BasicType::kReference)
        add_hidden(field.name(), field.offset);
    }
    for (uint32_t slot = 0; slot < declared.size(); ++slot) {
      if (!declared[slot])
        add_hidden("constant", class_class.shape.size + slot * ReferenceSize(self_));
    }
    return statics;
  }

  void Declare(const Class& type) {
    ClassEntry entry{static_cast<uint32_t>(classes_.size() + 1), 0, StaticsOf(type)};
    for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
      for (const Field& field : holder->fields) {
        if (!field.is_static()) entry.instance_bytes += BytesOf(field.type);
      }
      if (HasTail(*holder)) entry.instance_bytes += kIdBytes;
    }
    if (type.component == self_.universe().object_class) object_array_class_ = &type;
    const uint64_t name = Text(type.name());
    out_.Begin(Record::kClass).U4(entry.serial).Id(MirrorOf(self_, type)).U4(kNoTrace);
    out_.Number(name, kIdBytes);
    classes_[type.id] = std::move(entry);
  }

  void WriteTrace(const ThreadState& state, uint32_t serial) {
    const size_t depth = std::min(state.frames.size(), kMaxBacktraceDepth);
    for (size_t i = 0; i < depth; ++i) {
      const Method& method = *state.frames[i].method;
      const uint64_t texts[] = {Text(method.name()), Text(method.descriptor()),
                                Text(method.holder->SourceFile())};
      out_.Begin(Record::kFrame).Number(++frame_count_, kIdBytes);
      for (const uint64_t text : texts) out_.Number(text, kIdBytes);
      out_.U4(classes_[method.holder->id].serial);
      out_.U4(method.is_native() ? kNativeLine : method.LineAt(state.frames[i].bci));
    }
    out_.Begin(Record::kTrace).U4(kNoTrace + serial).U4(serial).U4(depth);
    for (size_t i = depth; i-- > 0;) out_.Number(frame_count_ - i, kIdBytes);
  }

  void WriteClass(const Class& type) {
    Object* mirror = MirrorOf(self_, type);
    const KnownFields& known = self_.fields();
    const ClassEntry& entry = classes_[type.id];
    out_.Begin(Item::kClass).Id(mirror).U4(kNoTrace);
    out_.Id(type.super == nullptr ? nullptr : MirrorOf(self_, *type.super));
    for (const uint32_t offset :
         {known.class_loader, OffsetOfSigners(self_), known.class_protection_domain}) {
      WriteValue(mirror, offset, BasicType::kReference);
    }
    out_.Id(nullptr).Id(nullptr).U4(entry.instance_bytes).U2(0).U2(entry.statics.size());
    for (const Static& field : entry.statics) {
      out_.Number(field.name, kIdBytes).U1(CodeOf(field.type));
      WriteValue(mirror, field.offset, field.type);
    }
    out_.U2(type.fields.size() - std::ranges::count_if(type.fields, &Field::is_static) +
            (HasTail(type) ? 1 : 0));
    for (const Field& field : type.fields) {
      if (!field.is_static()) out_.Number(Text(field.name()), kIdBytes).U1(CodeOf(field.type));
    }
    if (HasTail(type)) out_.Number(tail_name_, kIdBytes).U1(CodeOf(BasicType::kReference));
  }

  void WriteThreadRoots(const ThreadState& state, uint32_t serial) {
    out_.Begin(Item::kThreadRoot).Id(state.object).U4(serial).U4(kNoTrace + serial);
    if (state.is_virtual) return;  // Its frames are roots of its carrier.
    struct Visitor final : gc::RootVisitor {
      Visitor(HprofWriter& out, uint32_t serial) : out(out), serial(serial) {}
      void Visit(std::span<Object** const> slots) override {
        for (Object** slot : slots)
          out.Begin(Item::kFrameRoot).Id(*slot).U4(serial).U4(kUnknownFrame);
      }
      HprofWriter& out;
      uint32_t serial;
    } visitor(out_, serial);
    VisitThreadRoots(*state.thread, visitor);
  }

  void WriteGlobalRoots() {
    const gc::RootStorage& roots = self_.vm().heap().roots();
    for (gc::RootId id = 1; id < roots.limit(); ++id) {
      if (Object* object = roots.Is(id, gc::RootKind::kStrong) ? GetRoot(self_, id) : nullptr) {
        if (IsDumpedClass(object)) {
          out_.Begin(Item::kClassRoot).Id(object);
        } else {
          out_.Begin(Item::kGlobalRoot).Id(object).Number(id, kIdBytes);
        }
      }
    }
  }

  void WriteArray(Object* array, const Class& type) {
    const BasicType element = type.component->type;
    const size_t length =
        std::min<size_t>(array->length(), HprofWriter::kMaxItemBytes / BytesOf(element));
    const bool of_references = element == BasicType::kReference;
    out_.Begin(of_references ? Item::kObjectArray : Item::kPrimitiveArray,
               length * BytesOf(element));
    out_.Id(array).U4(kNoTrace).U4(length);
    if (of_references) {
      out_.Id(MirrorOf(self_, type));
    } else {
      out_.U1(CodeOf(element));
    }
    if (BytesOf(element) == 1) {
      out_.Bytes({array->elements<char>(), length});
      return;
    }
    for (size_t i = 0; i < length; ++i) {
      WriteValue(array, gc::kArrayDataOffset + (i << type.shape.element_shift), element);
    }
  }

  void WriteTail(Object* object, const Class& type) {
    const uint32_t count = *object->At<uint32_t>(gc::kExtendedCountOffset);
    out_.Begin(Item::kObjectArray, count * kIdBytes)
        .Id(TailOf(object, type))
        .U4(kNoTrace)
        .U4(count);
    out_.Id(MirrorOf(self_, *object_array_class_));
    for (size_t i = 0; i < count; ++i)
      WriteValue(object, type.shape.size + i * ReferenceSize(self_), BasicType::kReference);
  }

  void WriteValue(Object* object, size_t offset, BasicType type) {
    out_.Number(GetValue(self_, object, offset, type).bits, BytesOf(type));
  }

  JavaThread& self_;
  HprofWriter out_;
  absl::flat_hash_map<std::string, uint64_t> texts_;
  absl::flat_hash_map<gc::ShapeId, ClassEntry> classes_;
  const uint64_t tail_name_ = Text("<references>");
  const Class* object_array_class_ = nullptr;
  uint64_t frame_count_ = 0;
};

}  // namespace

bool WriteHeapDump(JavaThread& self, std::FILE* file) {
  gc::Heap& heap = self.vm().heap();
  heap.Collect(self, "Heap Dump Initiated GC");
  const auto dumper = std::make_unique<HeapDumper>(self, file);
  bool first = true;
  heap.ForEachObject(self, [&](Object* object) {
    const NoSafepointScope no_safepoint(self);
    if (std::exchange(first, false)) dumper->WriteClassesAndRoots();
    dumper->WriteObject(object);
  });
  return dumper->Finish();
}

}  // namespace gangway
