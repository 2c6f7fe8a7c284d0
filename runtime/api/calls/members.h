// Finds the classes, methods and fields that a host names, and defines what stands behind a
// gw_method and a gw_field.
#ifndef GANGWAY_RUNTIME_API_CALLS_MEMBERS_H_
#define GANGWAY_RUNTIME_API_CALLS_MEMBERS_H_

#include <atomic>
#include <string_view>
#include <vector>

#include "runtime/include/gangway.h"
#include "runtime/object/class.h"

namespace gangway {

class HostContext;

// The declared type of something that receives a value from the host: a parameter, a result, a
// field or an array's element. As in Java, a class is loaded only when an object must be checked
// against it.
struct TypedPlace {
  void Set(LoaderData& in_loader, std::string_view type_descriptor) {
    loader = &in_loader;
    descriptor = type_descriptor;
    type = classfile::TypeOf(descriptor[0]);
  }
  void Set(Class& known) {
    type = known.type;
    resolved = &known;
  }

  BasicType type = BasicType::kVoid;
  mutable std::atomic<Class*> resolved{nullptr};
  LoaderData* loader = nullptr;
  std::string_view descriptor;
};

// A method as the host sees it. Nothing changes after it is made, but for the classes that its
// places resolve.
struct HostSignature {
  explicit HostSignature(Method& of);

  Method& method;
  const bool is_constructor;
  // False for a constructor, whose receiver the VM makes.
  const bool has_receiver;
  // Of the arguments that the host passes, the receiver included.
  const size_t count;
  std::vector<TypedPlace> parameters;  // The receiver first.
  TypedPlace result;
  // No argument or result is a reference, so the method is also static.
  bool has_only_primitives = false;
};

struct FieldAccess {
  explicit FieldAccess(Field& of) : field(of) { value.Set(*of.holder->loader, of.descriptor()); }

  Field& field;
  TypedPlace value;
};

// When loading throws, these two leave the exception pending, set `out` to null and return no
// error. A class's name is spelt as in Java, and may be that of an array or a primitive type.
gw_error* FindClass(HostContext& context, const char* name, Class*& out);
gw_error* FindMethod(HostContext& context, const char* class_name, const char* declaration,
                     Method*& out);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_CALLS_MEMBERS_H_
