// The root of a VM's metadata, and the one place that names the library's
// classes and fields on which fast paths depend. Cold code finds the others by
// name, through runtime/object/fields.h.
#ifndef GANGWAY_RUNTIME_OBJECT_UNIVERSE_H_
#define GANGWAY_RUNTIME_OBJECT_UNIVERSE_H_

#include <array>
#include <cstdint>

#include "gc/shape.h"
#include "runtime/object/class.h"
#include "runtime/object/rel.h"

// V(member, name). All are loaded at boot.
#define GW_KNOWN_CLASSES(V)                        \
  V(object_class, "java/lang/Object")              \
  V(class_class, "java/lang/Class")                \
  V(string_class, "java/lang/String")              \
  V(cloneable_class, "java/lang/Cloneable")        \
  V(serializable_class, "java/io/Serializable")    \
  V(throwable_class, "java/lang/Throwable")        \
  V(error_class, "java/lang/Error")                \
  V(linkage_error_class, "java/lang/LinkageError") \
  V(thread_class, "java/lang/Thread")              \
  V(class_loader_class, "java/lang/ClassLoader")   \
  V(reference_class, "java/lang/ref/Reference")

// V(member, class, field, descriptor). The VM adds those that have a descriptor.
// An offset is set when its class is loaded.
#define GW_KNOWN_FIELDS(V)                                                                        \
  V(class_id, "java/lang/Class", "vmClass", "I")                                                  \
  V(class_loader, "java/lang/Class", "classLoader", "")                                           \
  V(class_module, "java/lang/Class", "module", "")                                                \
  V(class_name, "java/lang/Class", "name", "")                                                    \
  V(class_component, "java/lang/Class", "componentType", "")                                      \
  V(class_data, "java/lang/Class", "classData", "")                                               \
  V(class_protection_domain, "java/lang/Class", "vmDomain", "Ljava/lang/Object;")                 \
  V(class_signers, "java/lang/Class", "vmSigners", "Ljava/lang/Object;")                          \
  V(class_kept_alive, "java/lang/Class", "vmKeptAlive", "Ljava/lang/Object;")                     \
  V(class_init_error, "java/lang/Class", "vmInitError", "Ljava/lang/Object;")                     \
  V(string_value, "java/lang/String", "value", "")                                                \
  V(string_coder, "java/lang/String", "coder", "")                                                \
  V(string_hash, "java/lang/String", "hash", "")                                                  \
  V(string_hash_is_zero, "java/lang/String", "hashIsZero", "")                                    \
  V(locale_base, "java/util/Locale", "baseLocale", "")                                            \
  V(locale_language, "sun/util/locale/BaseLocale", "language", "")                                \
  V(big_magnitude, "java/math/BigInteger", "mag", "")                                             \
  V(big_signum, "java/math/BigInteger", "signum", "")                                             \
  V(mutable_big_words, "java/math/MutableBigInteger", "value", "")                                \
  V(mutable_big_length, "java/math/MutableBigInteger", "intLen", "")                              \
  V(mutable_big_offset, "java/math/MutableBigInteger", "offset", "")                              \
  V(md5_state, "sun/security/provider/MD5", "state", "")                                          \
  V(sha1_state, "sun/security/provider/SHA", "state", "")                                         \
  V(sha256_state, "sun/security/provider/SHA2", "state", "")                                      \
  V(sha512_state, "sun/security/provider/SHA5", "state", "")                                      \
  V(builder_value, "java/lang/AbstractStringBuilder", "value", "")                                \
  V(builder_coder, "java/lang/AbstractStringBuilder", "coder", "")                                \
  V(builder_count, "java/lang/AbstractStringBuilder", "count", "")                                \
  V(throwable_backtrace, "java/lang/Throwable", "backtrace", "")                                  \
  V(throwable_depth, "java/lang/Throwable", "depth", "")                                          \
  V(throwable_message, "java/lang/Throwable", "detailMessage", "")                                \
  V(throwable_cause, "java/lang/Throwable", "cause", "")                                          \
  V(thread_native, "java/lang/Thread", "eetop", "")                                               \
  V(thread_status, "java/lang/Thread", "threadStatus", "")                                        \
  V(thread_interrupted, "java/lang/Thread", "interrupted", "")                                    \
  V(loader_data, "java/lang/ClassLoader", "vmData", "I")                                          \
  V(loader_unnamed_module, "java/lang/ClassLoader", "unnamedModule", "")                          \
  V(loader_kept_alive, "java/lang/ClassLoader", "vmKeptAlive", "Ljava/lang/Object;")              \
  V(method_class, "java/lang/reflect/Method", "clazz", "")                                        \
  V(method_slot, "java/lang/reflect/Method", "slot", "")                                          \
  V(method_parameters, "java/lang/reflect/Method", "parameterTypes", "")                          \
  V(constructor_class, "java/lang/reflect/Constructor", "clazz", "")                              \
  V(constructor_slot, "java/lang/reflect/Constructor", "slot", "")                                \
  V(constructor_parameters, "java/lang/reflect/Constructor", "parameterTypes", "")                \
  V(module_data, "java/lang/Module", "vmData", "I")                                               \
  V(handle_form, "java/lang/invoke/MethodHandle", "form", "")                                     \
  V(form_entry, "java/lang/invoke/LambdaForm", "vmentry", "")                                     \
  V(member_target, "java/lang/invoke/MemberName", "vmTarget", "I")                                \
  V(lock_owner, "java/util/concurrent/locks/AbstractOwnableSynchronizer", "exclusiveOwnerThread", \
    "")                                                                                           \
  V(descriptor_fd, "java/io/FileDescriptor", "fd", "")

namespace gangway {

struct KnownFields {
#define GW_DECLARE(member, ...) uint32_t member = 0;
  GW_KNOWN_FIELDS(GW_DECLARE)
#undef GW_DECLARE
};

// Interned strings, held weakly. Guarded by Vm::metadata_mutex().
struct StringTable {
  struct Entry {
    uint32_t hash;
    gc::RootId string;
  };

  RelSpan<Entry> entries;
  uint32_t count = 0;
  // How often a string has been refused since the table was last rebuilt.
  uint32_t refusals = 0;
};

struct Universe {
  static constexpr size_t kBasicTypes = static_cast<size_t>(BasicType::kReference) + 1;

  // For kReference, Object and Object[]. There is no array of void.
  Class& ClassOfType(BasicType type) const { return *basic_classes[static_cast<size_t>(type)]; }
  Class& ArrayOfType(BasicType type) const { return *basic_arrays[static_cast<size_t>(type)]; }

#define GW_DECLARE(member, ...) Rel<Class> member;
  GW_KNOWN_CLASSES(GW_DECLARE)
#undef GW_DECLARE
  std::array<Rel<Class>, kBasicTypes> basic_classes;
  std::array<Rel<Class>, kBasicTypes> basic_arrays;
  KnownFields fields;

  Rel<LoaderData> boot_loader;
  Rel<LoaderData> loaders;  // All of them, linked by LoaderData::next.
  Rel<Module> base_module;
  StringTable strings;
  std::atomic<uint32_t> hidden_class_count{0};

  gc::RootId boot_unnamed_module = 0;
  gc::RootId main_thread = 0;
  gc::RootId main_thread_group = 0;
  // Errors made in advance for a full heap. Each but the first is used once, with a stack trace.
  gc::RootId heap_errors = 0;
  gc::RootId termination_error = 0;  // Pending while a thread is terminated.
  // The reference handler, finalizer and cleaner, until they are first needed.
  std::array<gc::RootId, 3> dormant_daemons{};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_UNIVERSE_H_
