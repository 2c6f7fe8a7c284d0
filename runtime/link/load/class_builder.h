// Makes the metadata of a class in a draft of its owner's arena. Nothing here
// reaches a safepoint; null means that the metaspace is full.
#ifndef GANGWAY_RUNTIME_LINK_LOAD_CLASS_BUILDER_H_
#define GANGWAY_RUNTIME_LINK_LOAD_CLASS_BUILDER_H_

#include <span>
#include <string_view>

#include "runtime/classfile/class_file.h"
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
// A class with too many virtual methods or interfaces is made, but must not be used.
Class* BuildClass(JavaThread& thread, const ClassPlace& place, const classfile::ClassFile& file,
                  std::span<const uint8_t> bytes, uint16_t flags);
Class* BuildArrayClass(JavaThread& thread, Arena& arena, Class& component);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_LOAD_CLASS_BUILDER_H_
