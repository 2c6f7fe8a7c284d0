// What stands behind a gw_method and a gw_field.
#ifndef GANGWAY_RUNTIME_API_CALLS_MEMBERS_H_
#define GANGWAY_RUNTIME_API_CALLS_MEMBERS_H_

#include <atomic>
#include <string_view>
#include <vector>

#include "runtime/include/gangway.h"
#include "runtime/object/class.h"

namespace gangway {

class HostContext;

// A place that a value of the host's goes to. As in Java, its class is loaded only
// once it is needed.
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

struct HostSignature {
  explicit HostSignature(Method& of);

  Method& method;
  const bool is_constructor;
  const bool has_receiver;  // As the host sees it, so not for a constructor.
  const size_t count;
  std::vector<TypedPlace> parameters;  // The receiver first.
  TypedPlace result;
  bool has_only_primitives = false;  // So it is static, too.
};

struct FieldAccess {
  Field& field;
  TypedPlace value;
};

// These give null and no error when they leave an exception pending.
// The name is spelt as in Java, and may be that of an array or a primitive type.
gw_error* FindClass(HostContext& context, const char* name, Class*& out);
gw_error* FindMethod(HostContext& context, const char* class_name, const char* declaration,
                     Method*& out);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_CALLS_MEMBERS_H_
