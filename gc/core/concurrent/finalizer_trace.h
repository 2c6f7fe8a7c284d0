// Marks what is reachable only from objects that wait for their finalizers, in a bitmap of its own.
//
// G1 traces those objects in its remark pause, after clearing weak references. Shenandoah and ZGC
// cannot afford that pause, so they run this trace before the marking ends. The two bitmaps then
// tell the fate of every weak field: a weak reference is cleared unless its object has a strong
// mark, and a phantom reference unless it has either. An object that a mutator revives meanwhile
// gets a strong mark too.
#ifndef GANGWAY_GC_CORE_CONCURRENT_FINALIZER_TRACE_H_
#define GANGWAY_GC_CORE_CONCURRENT_FINALIZER_TRACE_H_

#include <algorithm>
#include <vector>

#include "gc/core/concurrent/concurrent_heap.h"
#include "gc/core/mark/address_set.h"
#include "gc/core/mark/reference_processor.h"

namespace gangway::gc {

template <typename Fields>
class FinalizerTrace {
 public:
  using Field = typename Fields::Field;

  // Weak references that it meets are added to `discovered`.
  FinalizerTrace(ConcurrentHeap& heap, Fields fields, bool clear_soft,
                 AddressSet<Object>& discovered)
      : heap_(heap),
        marks_(heap.finalizable_marks()),
        fields_(fields),
        clear_soft_(clear_soft),
        discovered_(discovered),
        unscanned_(heap.account()) {}

  void Add(Field* field) {
    Object* object = fields_.LoadFinalizable(field);
    if (object == nullptr || heap_.marks().IsLive(object) || !marks_.TryMark(object, false)) return;
    const size_t index = heap_.regions().IndexOf(object);
    if (index >= has_marks_.size()) has_marks_.resize(index + 1);
    has_marks_[index] = true;
    unscanned_.Add(object);
  }
  bool idle() const { return unscanned_.empty(); }

  // False if it had to stop.
  bool Run(StopCondition stop) {
    while (!idle() && !stop()) {
      Object* object = unscanned_.Take();
      Scan(object, heap_.model().ShapeOf(object));
    }
    return idle();
  }

  // Once weak fields are cleared: makes its marks ordinary ones, and returns the bytes added.
  size_t Merge() {
    size_t bytes = 0;
    for (size_t index = 0; index < has_marks_.size(); ++index) {
      if (!has_marks_[index]) continue;
      Region& region = heap_.regions().at(index);
      marks_.ForEachMarked(region, [&](Object* object) {
        if (!heap_.marks().TryMark(object, false)) return;
        const size_t size = heap_.model().SizeOf(object);
        region.marked_bytes += size;
        bytes += size;
      });
    }
    return bytes;
  }

  // Call this once no mutator can be reading the marks.
  void ClearMarks() {
    const size_t heap_bytes = has_marks_.size() * heap_.regions().region_bytes();
    DiscardPages(marks_.words(), AlignUp(heap_bytes >> marks_.table().shift, kPageBytes));
  }

 private:
  void Scan(Object* object, const Shape& shape) {
    if (shape.holder != 0) Add(static_cast<Field*>(heap_.roots().slot(shape.holder)));
    const bool weak = shape.kind == ShapeKind::kReference &&
                      shape.strength != ReferenceStrength::kFinal &&
                      ReferenceProcessor<Field>::IsWeak(object, shape, clear_soft_);
    if (weak) discovered_.Add(object);
    ObjectModel::ForEachField<Field>(object, shape, [&](Field* field) {
      if (!weak || field != ReferentOf<Field>(object)) Add(field);
    });
  }

  ConcurrentHeap& heap_;
  MarkBitmap& marks_;
  Fields fields_;
  const bool clear_soft_;
  AddressSet<Object>& discovered_;
  AddressSet<Object> unscanned_;
  // Whether each region has any mark in this trace's bitmap.
  std::vector<bool> has_marks_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_FINALIZER_TRACE_H_
