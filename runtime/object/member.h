// The fields and methods of a Class. Their names, code and attributes are not copied, but point
// into the bytes of the class file, which the class keeps.
#ifndef GANGWAY_RUNTIME_OBJECT_MEMBER_H_
#define GANGWAY_RUNTIME_OBJECT_MEMBER_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"
#include "gc/shape.h"
#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/attributes.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/object/key_tree.h"
#include "runtime/object/rel.h"

namespace gangway {

using classfile::BasicType;

struct Class;
struct Method;
struct TranslatedCode;  // The engine's.

inline uint32_t HashSignature(std::string_view name, std::string_view descriptor) {
  return HashText(descriptor, HashText(name));
}

// As Method::Describe; `holder` may be empty.
std::string DescribeMethod(std::string_view holder, std::string_view name,
                           std::string_view descriptor);

struct Member {
  std::string_view name() const { return name_text.get(); }
  std::string_view descriptor() const { return descriptor_text.get(); }
  bool Is(uint16_t access_flags) const { return (access & access_flags) != 0; }
  bool is_static() const { return Is(classfile::kAccStatic); }
  bool is_private() const { return Is(classfile::kAccPrivate); }
  // For classfile::FindAttribute. A member that the VM made up has an empty list.
  const uint8_t* attributes() const;

  Rel<Class> holder;
  uint32_t signature_hash = 0;
  RelText name_text;
  RelText descriptor_text;
  uint32_t attributes_offset = 0;
  uint16_t access = 0;
  BasicType type = BasicType::kVoid;  // Of a field, or of a method's result.
};

struct Field : Member {
  bool is_volatile() const { return Is(classfile::kAccVolatile); }

  // Added by the VM to a library class, and hidden from reflection.
  bool injected = false;
  uint16_t constant_value = 0;
  uint32_t offset = 0;  // In an instance, or for a static field in the mirror.
};

// What an invokedynamic or a signature-polymorphic call has been linked to. The target is a static
// method, which takes the site's arguments and then the "appendix", if there is one: an object that
// the link has bound, such as the method handle to call.
struct LinkedSite {
  Rel<Method> target;
  gc::RootId appendix = 0;
  uint32_t key = 0;
  std::array<KeyTree<LinkedSite>, 2> branches;
};

struct Method : Member {
  enum Flag : uint16_t {
    kHidden = 1,           // Left out of stack traces.
    kCallerSensitive = 2,  // Asks for its caller.
    kLambdaForm = 4,       // Part of a method handle, so never anybody's caller.
    kScoped = 8,           // Touches memory that may be revoked.
    kSynthetic = 16,       // Made by the VM; `native` gets it as its data.
    kFinalizingCopy = 32,  // A copy of a constructor; see runtime/link/resolve/finalization.h.
  };
  static constexpr uint16_t kNoDispatch = 0xffff;

  bool Has(Flag flag) const { return (flags & flag) != 0; }
  bool is_abstract() const { return Is(classfile::kAccAbstract); }
  bool is_synchronized() const { return Is(classfile::kAccSynchronized); }
  bool is_constructor() const { return name() == "<init>"; }
  // True also for a library method whose Java body a native replaces.
  bool is_native() const { return Is(classfile::kAccNative) || native != 0; }
  bool has_bytecode() const { return code_offset != 0 && native == 0; }
  classfile::CodeAttribute bytecode() const;
  // -1 when unknown, and -2 in a native method.
  int LineAt(int bci) const;
  // As HotSpot's messages have it: "int pkg.Type.add(int, int)".
  std::string Describe() const;

  uint16_t argument_slots = 0;  // With the receiver; long and double take two.
  uint16_t flags = 0;
  // Into the vtable, or for an interface's method into its itable.
  uint16_t dispatch_index = kNoDispatch;
  // The numbers of its C++ bodies, or 0; see runtime/jdk/natives/registry.h.
  uint16_t native = 0;
  uint16_t leaf = 0;
  // A class that overrides it has been defined.
  std::atomic<bool> is_overridden{false};
  // Machine code relies on there being no such class; see runtime/vm/compiled_code.h.
  std::atomic<bool> is_assumed_final{false};
  uint32_t code_offset = 0;
  Rel<TranslatedCode> code;
  // Where machine code finds the address at which to call it: a distance in bytes from
  // Universe::entry_of_interpreted, and so zero while the compiler knows nothing of it.
  std::atomic<uint32_t> entry_cell{0};
  KeyTree<LinkedSite> linked_sites;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_MEMBER_H_
