// System.arraycopy. A leaf takes the common case: a short copy, within bounds, whose elements need
// no type check. The native takes the rest, copies in steps with a safepoint between them, and
// throws with HotSpot's messages.
#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/text.h"
#include "gc/select/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/object/copy_elements.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"

namespace gangway {
namespace {

bool InBounds(const Object* array, int32_t start, int32_t count) {
  return (start | count) >= 0 && count <= array->length() - start;
}

bool NeedsNoElementCheck(const Class& from, const Class& to) {
  return &from == &to || (from.shape.kind == gc::ShapeKind::kReferenceArray &&
                          to.shape.kind == gc::ShapeKind::kReferenceArray &&
                          from.component->IsSubtypeOf(*to.component));
}

Done CopyShort(JavaThread& thread, Object* from, int32_t from_index, Object* to, int32_t to_index,
               int32_t count) {
  if (from == nullptr || to == nullptr || count > kCopyStep) return Done::kNo;
  const Class& type = thread.ClassOf(from);
  if (!type.is_array() || !NeedsNoElementCheck(type, thread.ClassOf(to)) ||
      !InBounds(from, from_index, count) || !InBounds(to, to_index, count)) {
    return Done::kNo;
  }
  CopyElements(thread, type.shape, from, from_index, to, to_index, count);
  return Done::kYes;
}

std::string_view KindOfElements(const Class& array) {
  return array.component->is_primitive() ? array.component->name() : "object array";
}

bool CheckTypes(JavaThread& thread, const Class& from, const Class& to) {
  if (!from.is_array() || !to.is_array()) {
    return Throw(thread, kArrayStoreException,
                 Cat("arraycopy: ", from.is_array() ? "destination" : "source", " type ",
                     (from.is_array() ? to : from).JavaName(), " is not an array"));
  }
  if (from.component->type == to.component->type) return true;
  return Throw(thread, kArrayStoreException,
               Cat("arraycopy: type mismatch: can not copy ", KindOfElements(from), "[] into ",
                   KindOfElements(to), "[]"));
}

bool CheckRanges(JavaThread& thread, Handle from, int32_t from_index, Handle to, int32_t to_index,
                 int32_t count) {
  auto outside = [&](std::string_view what, int64_t index, Handle array) {
    return Throw(thread, kArrayIndexOutOfBoundsException,
                 Cat("arraycopy: ", what, " index ", index, " out of bounds for ",
                     KindOfElements(thread.ClassOf(*array)), "[", array->length(), "]"));
  };
  if (from_index < 0) return outside("source", from_index, from);
  if (to_index < 0) return outside("destination", to_index, to);
  if (count < 0)
    return Throw(thread, kArrayIndexOutOfBoundsException,
                 Cat("arraycopy: length ", count, " is negative"));
  if (!InBounds(*from, from_index, count))
    return outside("last source", int64_t{from_index} + count, from);
  if (!InBounds(*to, to_index, count))
    return outside("last destination", int64_t{to_index} + count, to);
  return true;
}

void ThrowElementMismatch(JavaThread& thread, const Class& from, const Class& to) {
  Throw(thread, kArrayStoreException,
        to.IsSubtypeOf(from)
            ? Cat("arraycopy: element type mismatch: can not cast one of the elements of ",
                  from.JavaName(), "[] to the type of the destination array, ", to.JavaName())
            : Cat("arraycopy: type mismatch: can not copy ", from.JavaName(), "[] into ",
                  to.JavaName(), "[]"));
}

// Copies elements until one is not of the target's type, and gives how many it copied. Each is read
// only once, since another thread may replace it after the check.
int32_t CopyWhileFitting(JavaThread& thread, Object* from, size_t from_index, Object* to,
                         size_t to_index, int32_t count) {
  const NoSafepointScope no_safepoint(thread);
  const Class& wanted = *thread.ClassOf(to).component;
  return gc::WithPolicy(thread.collector, [&]<typename P>(P) {
    auto* source = from->elements<typename P::Field>() + from_index;
    auto* target = to->elements<typename P::Field>() + to_index;
    gc::ShapeId fitting = wanted.id;
    for (int32_t i = 0; i < count; ++i) {
      Object* element = P::Load(thread, source + i);
      if (element != nullptr && element->shape_id() != fitting) {
        if (!thread.ClassOf(element).IsSubtypeOf(wanted)) return i;
        fitting = element->shape_id();
      }
      P::Store(thread, to, target + i, element);
    }
    return count;
  });
}

void Copy(JavaThread& thread, Handle from, int32_t from_index, Handle to, int32_t to_index,
          int32_t count) {
  if (!from || !to) {
    Throw(thread, kNullPointerException);
    return;
  }
  const Class& type = thread.ClassOf(*from);
  if (!CheckTypes(thread, type, thread.ClassOf(*to)) ||
      !CheckRanges(thread, from, from_index, to, to_index, count))
    return;
  const Class& to_type = thread.ClassOf(*to);
  bool backwards = *from == *to && from_index < to_index;
  for (int32_t left = count; left > 0 && thread.Poll();) {
    int32_t step = std::min(left, kCopyStep);
    int32_t start = backwards ? left - step : count - left;
    if (NeedsNoElementCheck(type, to_type)) {
      CopyElements(thread, type.shape, *from, from_index + start, *to, to_index + start, step);
    } else if (CopyWhileFitting(thread, *from, from_index + start, *to, to_index + start, step) <
               step) {
      return ThrowElementMismatch(thread, *type.component, *to_type.component);
    }
    left -= step;
  }
}

}  // namespace

NativeTable ArrayCopyNatives() {
  constexpr std::string_view kDescriptor = "(Ljava/lang/Object;ILjava/lang/Object;II)V";
  static constexpr NativeEntry kEntries[] = {
      Leaf<CopyShort>(jdk::kSystem, "arraycopy", kDescriptor),
      Native<Copy>(jdk::kSystem, "arraycopy", kDescriptor),
  };
  return kEntries;
}

}  // namespace gangway
