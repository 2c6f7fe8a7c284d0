// Turns a parsed class file into a Class, with its members, layout and dispatch tables. The memory
// comes from a draft (class_registry.h), since the class may yet be refused. Nothing here reaches a
// safepoint, and null means that the metaspace is full.
#ifndef GANGWAY_RUNTIME_LINK_LOAD_CLASS_BUILDER_H_
#define GANGWAY_RUNTIME_LINK_LOAD_CLASS_BUILDER_H_

#include <span>
#include <string_view>

#include "runtime/classfile/class_file.h"
#include "runtime/link/load/shared_class_files.h"
#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

struct ClassPlace {
  LoaderData& loader;
  LoaderData& owner;
  Arena& arena;
  Package* package;
  Class* super;
  std::span<Class* const> interfaces;
};

// A class with its name, supertypes and room for `new_methods` more in its vtable.
Class* NewClass(JavaThread& thread, const ClassPlace& place, std::string_view name, uint16_t access,
                size_t new_methods);
// A class with too many virtual methods or interfaces is made all the same, and the caller must
// refuse it. `shared` is the pool's copy of the class file, or empty if the class needs its own.
Class* BuildClass(JavaThread& thread, const ClassPlace& place, const classfile::ClassFile& file,
                  std::span<const uint8_t> bytes, const ClassFileView& shared, uint16_t flags);
Class* BuildArrayClass(JavaThread& thread, Arena& arena, Class& component);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_LOAD_CLASS_BUILDER_H_
