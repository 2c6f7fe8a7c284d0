// Counts the live instances and bytes of each class.
#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/diagnostics/dumps/dumps.h"
#include "runtime/diagnostics/printable.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

struct Row {
  size_t bytes = 0;
  size_t instances = 0;
  std::string name;
};

size_t SizeOf(const gc::Shape& shape, Object* object) {
  if (shape.is_array()) return shape.ArraySize(object->length());
  return shape.kind == gc::ShapeKind::kExtended ? *object->At<uint32_t>(gc::kExtendedSizeOffset)
                                                : shape.size;
}

std::string NameOf(const Class& type) {
  const Class* element = &type;
  while (element->is_array()) element = element->component;
  const Module* module = element->package == nullptr ? nullptr : element->package->module.get();
  return Printable(module == nullptr ? type.JavaName()
                                     : Cat(type.JavaName(), " (", module->name(), ')'));
}

}  // namespace

std::string ClassHistogram(JavaThread& self) {
  gc::Heap& heap = self.vm().heap();
  heap.Collect(self, "Heap Inspection Initiated GC");
  absl::flat_hash_map<gc::ShapeId, Row> by_class;
  heap.ForEachObject(self, [&](Object* object) {
    const Class& type = self.ClassOf(object);
    Row& row = by_class[type.id];
    if (row.instances++ == 0) row.name = NameOf(type);
    row.bytes += SizeOf(type.shape, object);
  });

  std::vector<Row> rows;
  for (auto& [id, row] : by_class) rows.push_back(std::move(row));
  std::ranges::sort(rows, [](const Row& a, const Row& b) {
    return std::tie(b.bytes, a.name) < std::tie(a.bytes, b.name);
  });
  std::string text =
      Cat(" num     #instances         #bytes  class name (module)\n", std::string(55, '-'), '\n');
  Row total;
  for (const Row& row : rows) {
    text += Format("%4td: %13zu %14zu  %s\n", &row - rows.data() + 1, row.instances, row.bytes,
                   row.name.c_str());
    total.instances += row.instances;
    total.bytes += row.bytes;
  }
  return text + Format("Total %13zu %14zu\n", total.instances, total.bytes);
}

}  // namespace gangway
