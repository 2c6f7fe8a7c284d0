// Helps a short cut to make its target, which is of one of two kinds: a method of a generated
// class, or a synthetic native, which is a C++ function behind a Method that no class file
// declares.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_GENERATED_CODE_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_GENERATED_CODE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/classfile/class_writer.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/object/class.h"
#include "runtime/object/exceptions.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/vm.h"

namespace gangway {

// Gives "I", "[I" or "Ljava/lang/String;", for example.
std::string DescriptorOfClass(const Class& type);

// These add a constant for a member of the library, and load nothing.
uint16_t MethodConstant(classfile::ClassWriter& writer, jdk::AnyMethodBinding method);
uint16_t FieldConstant(classfile::ClassWriter& writer, jdk::RowId field);

// Builds a hidden nestmate of `host`. It is verified if the host is, since the host's constants
// shape its code. It is not subject to access checks, so the caller resolves what the code refers
// to on behalf of the host, and the class is defined with those constants resolved already.
class GeneratedClass {
 public:
  // Generated names and texts stay within the limits of a class file if their parts are this short.
  static constexpr size_t kLongestPart = 16384;

  // `role` becomes part of the name. `version` is that of the class file.
  GeneratedClass(JavaThread& thread, Class& host, std::string_view role, uint16_t version);

  JavaThread& thread() const { return thread_; }
  const std::string& name() const { return name_; }
  classfile::ClassWriter& writer() { return writer_; }

  // Each of these adds a resolved constant, and gives its index. `named` is the class that the
  // constant names, which may have inherited the member.
  uint16_t Refer(const Class& type);
  uint16_t Refer(const Class& named, const Field& field);
  uint16_t Refer(const Class& named, const Method& method);
  // These add a constant for a class or a method of the library, and load the class. If that fails,
  // the exception stays pending and Define gives null.
  uint16_t LibraryClass(jdk::ClassBinding type);
  uint16_t LibraryMethod(jdk::AnyMethodBinding method);

  // The class stays loaded for as long as the host does, and the reverse.
  Class* Define();

 private:
  uint16_t NoteResolved(uint16_t index, const void* metadata);

  JavaThread& thread_;
  Class& host_;
  std::string name_;
  classfile::ClassWriter writer_;
  std::vector<std::pair<uint16_t, MetaOffset>> resolved_;  // By the index of the constant.
};

// The class name under which the natives of synthetic methods are registered.
inline constexpr std::string_view kSyntheticNatives = "<synthetic>";

// Makes `method` a hidden static native of `holder`, which the caller then binds to a function.
// `name` and `descriptor` must lie in the metaspace.
void InitSyntheticMethod(Method& method, Class& holder, std::string_view name,
                         std::string_view descriptor);

// Makes such a method, of type T, and binds it to the entry of kSyntheticNatives named `entry`.
// `name` must lie in the metaspace. Null after an exception.
template <typename T = Method>
T* NewSyntheticMethod(JavaThread& thread, Class& holder, std::string_view name,
                      std::string_view descriptor, std::string_view entry) {
  Metaspace& space = thread.vm().metaspace();
  T* method = space.New<T>(holder.owner->arena);
  const char* copy =
      method == nullptr ? nullptr : space.Copy<char>(holder.owner->arena, descriptor);
  if (copy == nullptr) return ThrowOutOfMemory(thread, "Metaspace");
  InitSyntheticMethod(*method, holder, name, {copy, descriptor.size()});
  method->native = method->leaf = NativeNumber(kSyntheticNatives, entry);
  GW_ASSERT(method->native != 0);
  return method;
}

// Copies `items` into the metaspace, where they last as long as `holder` does.
template <typename T>
[[nodiscard]] bool CopyToArena(JavaThread& thread, Class& holder, std::span<const T> items,
                               RelSpan<const T>& copy) {
  if (items.empty()) return true;
  const T* data = thread.vm().metaspace().Copy(holder.owner->arena, items);
  if (data == nullptr) return ThrowOutOfMemory(thread, "Metaspace");
  copy = std::span(data, items.size());
  return true;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_GENERATED_CODE_H_
