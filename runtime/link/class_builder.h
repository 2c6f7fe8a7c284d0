// Makes the metadata of a class in its owner's arena. Nothing here reaches a
// safepoint; null or false means that the metaspace is full.
#ifndef GANGWAY_RUNTIME_LINK_CLASS_BUILDER_H_
#define GANGWAY_RUNTIME_LINK_CLASS_BUILDER_H_

#include <span>
#include <string_view>

#include "runtime/classfile/class_file.h"
#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

struct ClassPlace {
  LoaderData& loader;
  LoaderData& owner;
  Class* super;
  std::span<Class* const> interfaces;
};

// A class with its name, supertypes and room for `new_methods` more in its vtable.
Class* NewClass(JavaThread& thread, const ClassPlace& place, std::string_view name, uint16_t access,
                size_t new_methods);
Class* BuildClass(JavaThread& thread, const ClassPlace& place, const classfile::ClassFile& file,
                  std::span<const uint8_t> bytes, uint16_t flags);
Class* BuildArrayClass(JavaThread& thread, Class& component);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_CLASS_BUILDER_H_
