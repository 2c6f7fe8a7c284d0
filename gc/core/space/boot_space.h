// The boot regions hold the objects that are mapped from the boot snapshot, in pages that VMs share
// until they write to them. This file says what happens to such an object when it dies.
#ifndef GANGWAY_GC_CORE_SPACE_BOOT_SPACE_H_
#define GANGWAY_GC_CORE_SPACE_BOOT_SPACE_H_

#include "base/atomics.h"
#include "gc/core/space/object_model.h"
#include "gc/core/space/region_table.h"

namespace gangway::gc {

// A dead boot object stays where it is, so that its page stays shared. It only
// loses its references to other regions, which were written since the boot and
// so lie on pages that are private already.
template <typename Fields>
void ScrubBootObject(const RegionTable& regions, Fields& fields, Object* object,
                     const Shape& shape) {
  using Field = typename Fields::Field;
  ObjectModel::ForEachField<Field>(object, shape, [&](Field* field) {
    Object* target = fields.Load(field);
    if (target != nullptr && AddressOf(target) >= regions.boot_end()) StoreRelaxed(field, 0);
  });
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_BOOT_SPACE_H_
