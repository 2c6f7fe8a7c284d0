// Gives reflection the class file attributes of a class, a member or a record component. The VM
// keeps each class file, so they are read from there on demand.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_ATTRIBUTES_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_ATTRIBUTES_H_

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/classfile/attributes.h"
#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// A view of one list of attributes. Arrays and primitive types have none.
class Attributes {
 public:
  Attributes(Class& type, const uint8_t* list) : type_(type), list_(list) {}
  explicit Attributes(Class& type) : Attributes(type, type.attributes()) {}
  explicit Attributes(const Member& member) : Attributes(*member.holder, member.attributes()) {}

  std::optional<std::span<const uint8_t>> Find(std::string_view name) const;
  // For an attribute that is a counted list of constants, gives their indices. Empty if it is
  // absent.
  std::vector<uint16_t> Constants(std::string_view name) const;

  // These make the byte array or string that the library parses. Each gives null for an absent
  // attribute.
  Object* NewBytes(JavaThread& thread, std::string_view name) const;
  Object* NewSignature(JavaThread& thread) const;
  Object* NewAnnotations(JavaThread& thread) const {
    return NewBytes(thread, "RuntimeVisibleAnnotations");
  }
  Object* NewTypeAnnotations(JavaThread& thread) const {
    return NewBytes(thread, "RuntimeVisibleTypeAnnotations");
  }

 private:
  Class& type_;
  const uint8_t* list_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_ATTRIBUTES_H_
