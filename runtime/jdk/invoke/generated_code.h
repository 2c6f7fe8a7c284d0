// The two kinds of target that a short cut makes: a generated class, and a synthetic native.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_GENERATED_CODE_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_GENERATED_CODE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/classfile/class_writer.h"
#include "runtime/jdk/by_name.h"
#include "runtime/object/class.h"
#include "runtime/object/exceptions.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/vm.h"

namespace gangway {

// "I", "[I" or "Ljava/lang/String;".
std::string DescriptorOfClass(const Class& type);

// A hidden nestmate of `host`. It is verified if the host is, since the host's constants shape its
// code. It is not subject to access checks, so what its code refers to is resolved on behalf of the
// host, and handed over already resolved.
class GeneratedClass {
 public:
  // Generated names and texts stay within the limits of a class file if their parts are this short.
  static constexpr size_t kLongestPart = 16384;

  // `role` becomes part of the name. `version` is that of the class file.
  GeneratedClass(JavaThread& thread, Class& host, std::string_view role, uint16_t version);

  JavaThread& thread() const { return thread_; }
  const std::string& name() const { return name_; }
  classfile::ClassWriter& writer() { return writer_; }

  // Each gives the index of a constant.
  uint16_t Refer(const Class& type);
  uint16_t Refer(const Class& named, const Field& field);
  uint16_t Refer(const Class& named, const Method& method);
  // These are for classes of the boot loader. A failure to load shows in Define.
  uint16_t LibraryClass(std::string_view type);
  uint16_t LibraryMethod(std::string_view type, std::string_view name, std::string_view descriptor);

  // The class stays loaded for as long as the host does, and the reverse.
  Class* Define();

 private:
  uint16_t Bind(uint16_t index, const void* metadata);

  JavaThread& thread_;
  Class& host_;
  std::string name_;
  classfile::ClassWriter writer_;
  std::vector<std::pair<uint16_t, MetaOffset>> resolved_;
};

// The type under which the natives of synthetic methods are registered.
inline constexpr std::string_view kSyntheticNatives = "<synthetic>";

// Makes `method` a hidden static native of `holder`, for the caller to bind. Both texts must be
// in the metaspace.
void InitSyntheticMethod(Method& method, Class& holder, std::string_view name,
                         std::string_view descriptor);

// Copies `items` to where they last as long as `holder`.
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
