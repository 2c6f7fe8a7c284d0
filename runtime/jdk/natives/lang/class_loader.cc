// The natives of Class and ClassLoader that find and define classes.
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/jdk/natives/unsafe/unsupported_module.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/access_checks.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/scratch.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// The flags of ClassLoader.defineClass0.
constexpr int32_t kNestmate = 1;
constexpr int32_t kHiddenClass = 2;
constexpr int32_t kStrongLink = 4;

std::string InternalNameOf(JavaThread& thread, Handle name) {
  return classfile::InternalName(ToModifiedUtf8(thread, *name));
}

Object* ForName(JavaThread& thread, Handle name, bool initialize, Handle loader) {
  if (!name) return Throw(thread, kNullPointerException);
  std::string given = ToModifiedUtf8(thread, *name);
  if (given.empty() || given.size() > UINT16_MAX || given.find('/') != std::string::npos) {
    // The message is the string itself, since `given` may have been cut short.
    Object* exception = Construct(thread, jdk::kNewClassNotFoundExceptionWithMessage, name);
    if (exception != nullptr) thread.exception = exception;
    return nullptr;
  }
  std::string internal = classfile::InternalName(given);
  if (!classfile::IsValidClassName(internal))
    return Throw(thread, kClassNotFoundException, internal);
  LoaderData* data = LoaderDataOf(thread, loader);
  Class* type = data == nullptr ? nullptr : LoadClass(thread, *data, internal);
  if (type == nullptr || (initialize && !InitializeClass(thread, *type))) return nullptr;
  return MirrorOf(thread, *type);
}

Object* FindBootstrapClass(JavaThread& thread, Handle name) {
  std::string internal = InternalNameOf(thread, name);
  if (!classfile::IsValidClassName(internal)) return nullptr;
  return MirrorOrNull(thread, LoadBootClassOrNull(thread, internal));
}

Object* FindLoaded(JavaThread& thread, Handle self, Handle name) {
  std::string internal = InternalNameOf(thread, name);
  if (!classfile::IsValidClassName(internal)) return nullptr;
  LoaderData* data = LoaderDataOf(thread, self);
  return data == nullptr ? nullptr : MirrorOrNull(thread, FindLoadedClass(thread, *data, internal));
}

// `bytes` may point into the heap.
bool TryCopy(JavaThread& thread, std::span<const uint8_t> bytes, Scratch& scratch,
             std::vector<uint8_t>& copy) {
  const NoSafepointScope no_safepoint(thread);
  if (!scratch.Cover(bytes.size()) || !TryReserve(copy, bytes.size())) return false;
  copy.assign(bytes.begin(), bytes.end());
  return true;
}

// Works on a copy of the class file, since an array may move, and the guest could change the bytes
// after they were checked.
Object* Define(JavaThread& thread, Handle loader, Handle name, std::span<const uint8_t> bytes,
               Definition definition) {
  Scratch scratch(thread.vm().memory());
  std::vector<uint8_t> copy;
  if (!TryCopy(thread, bytes, scratch, copy))
    return ThrowOutOfMemory(thread, "No room under the memory limit to read a class file");
  definition.bytes = copy;
  std::string internal = InternalNameOf(thread, name);
  definition.expected_name = internal;
  LoaderData* data = LoaderDataOf(thread, loader);
  if (data == nullptr) return nullptr;
  if (data->is_library()) definition.flags |= Class::kTrusted;
  Local mirror(thread);
  return DefineClass(thread, *data, definition, mirror) == nullptr ? nullptr : *mirror;
}

Object* DefineFromArray(JavaThread& thread, Handle loader, Handle name, Handle array, int32_t start,
                        int32_t count, Definition definition) {
  if (!array) return Throw(thread, kNullPointerException);
  if ((start | count) < 0 || count > array->length() - start) {
    return Throw(thread, kArrayIndexOutOfBoundsException,
                 Cat("Array region ", start, "..", int64_t{start} + count,
                     " out of bounds for length ", array->length()));
  }
  ReclaimMemory(thread, count);
  return Define(thread, loader, name, std::span(array->elements<uint8_t>() + start, count),
                definition);
}

Object* DefineInLoader(JavaThread& thread, Handle loader, Handle name, Handle array, int32_t start,
                       int32_t count, Handle domain) {
  // Only reflection makes a DelegatingClassLoader, for the accessors that it generates. They are
  // exempt from access checks, but are still verified, since a guest's loader resolves their names.
  // A guest can get a Lookup in that loader, so DefineForLookup grants no such privilege.
  Definition definition = {.protection_domain = domain};
  if (loader && Is(thread.ClassOf(*loader), jdk::kDelegatingClassLoader))
    definition.flags = Class::kPrivileged;
  return DefineFromArray(thread, loader, name, array, start, count, definition);
}

// Only a trusted guest can reach this, as code generators do to inject a class into any loader.
Object* DefineForUnsafe(JavaThread& thread, Handle /*self*/, Handle name, Handle array,
                        int32_t start, int32_t count, Handle loader, Handle domain) {
  return DefineInLoader(thread, loader, name, array, start, count, domain);
}

// The library has not checked that the buffer's memory still exists: its arena may be closed, or
// its file cut short. So the buffer's own method reads it.
Object* DefineFromBuffer(JavaThread& thread, Handle loader, Handle name, Handle buffer,
                         int32_t start, int32_t count, Handle domain) {
  const Local array(thread, NewArray(thread, BasicType::kByte, count));
  if (array) Call(thread, jdk::kByteBufferCopyOut, buffer, start, array);
  if (thread.has_exception()) return nullptr;
  return DefineFromArray(thread, loader, name, array, 0, count, {.protection_domain = domain});
}

Object* DefineForLookup(JavaThread& thread, Handle loader, Handle lookup, Handle name, Handle array,
                        int32_t start, int32_t count, Handle domain, bool initialize, int32_t flags,
                        Handle class_data) {
  if (!CheckDefiningBeside(thread, ClassOfMirror(thread, *lookup))) return nullptr;
  Definition definition = {.protection_domain = domain, .class_data = class_data};
  if ((flags & kHiddenClass) != 0) {
    definition.flags = Class::kHidden;
    definition.weak = (flags & kStrongLink) == 0;
  }
  if ((flags & kNestmate) != 0) {
    definition.nest_host = NestHostOf(thread, ClassOfMirror(thread, *lookup));
    if (definition.nest_host == nullptr) return nullptr;
  }
  Local mirror(thread, DefineFromArray(thread, loader, name, array, start, count, definition));
  if (!mirror) return nullptr;
  Class& type = ClassOfMirror(thread, *mirror);
  return (initialize ? InitializeClass(thread, type) : LinkClass(thread, type)) ? *mirror : nullptr;
}

}  // namespace

NativeTable ClassLoaderNatives() {
  constexpr std::string_view kLoader = jdk::kClassLoader;
  static constexpr NativeEntry kEntries[] = {
      Native<ForName>(
          jdk::kClass, "forName0",
          "(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;"),
      Native<FindBootstrapClass>(kLoader, "findBootstrapClass",
                                 "(Ljava/lang/String;)Ljava/lang/Class;"),
      Native<FindLoaded>(kLoader, "findLoadedClass0", "(Ljava/lang/String;)Ljava/lang/Class;"),
      Native<DefineForLookup>(
          kLoader, "defineClass0",
          "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/"
          "ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;"),
      Native<DefineInLoader>(kLoader, "defineClass1",
                             "(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/"
                             "ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;"),
      Native<DefineForUnsafe>(jdk::kInternalUnsafe, "defineClass0",
                              "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/"
                              "ProtectionDomain;)Ljava/lang/Class;"),
      Native<DefineFromBuffer>(
          kLoader, "defineClass2",
          "(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/"
          "ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;"),
  };
  return kEntries;
}

}  // namespace gangway
