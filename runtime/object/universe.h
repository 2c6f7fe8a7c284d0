// The root of a VM's metadata. It lies at a fixed offset of the metaspace, and so is part of the
// boot snapshot.
#ifndef GANGWAY_RUNTIME_OBJECT_UNIVERSE_H_
#define GANGWAY_RUNTIME_OBJECT_UNIVERSE_H_

#include <array>
#include <cstdint>

#include "gc/shape.h"
#include "runtime/object/class.h"
#include "runtime/object/rel.h"

namespace gangway {

// The offsets of the fields that the layers below runtime/jdk use, named for what they mean to the
// VM. The binding table says which of the library's fields each one is, and sets it as that class
// is loaded. The VM adds to the library's classes those that are marked "injected".
struct KnownFields {
  // Of a mirror, which is the java.lang.Class of a Class.
  uint32_t class_id = 0;  // Injected: its Class::id.
  uint32_t class_loader = 0;
  uint32_t class_module = 0;
  uint32_t class_component = 0;
  uint32_t class_data = 0;
  uint32_t class_protection_domain = 0;  // Injected in 17.
  uint32_t class_kept_alive = 0;         // Injected: a list of what must live as long as the class.
  uint32_t class_init_error = 0;         // Injected: why its initialiser failed.

  uint32_t string_value = 0;
  uint32_t string_coder = 0;

  uint32_t throwable_backtrace = 0;
  uint32_t throwable_depth = 0;
  uint32_t throwable_message = 0;
  uint32_t throwable_cause = 0;

  uint32_t thread_native = 0;  // The address of its JavaThread while it is alive, and otherwise 0.
  // If this is not 0, a platform thread keeps its status in the object that this field refers to.
  uint32_t thread_holder = 0;
  uint32_t thread_status = 0;
  uint32_t thread_interrupted = 0;
  uint32_t thread_name = 0;

  uint32_t loader_data = 0;        // Injected: the MetaOffset of its LoaderData.
  uint32_t loader_kept_alive = 0;  // Injected: as for a class.
  uint32_t loader_unnamed_module = 0;
  uint32_t loader_name_and_id = 0;
  uint32_t loader_parallel_locks = 0;  // Null unless the loader is parallel capable.

  uint32_t module_data = 0;  // Injected: the MetaOffset of its Module.
  uint32_t module_name = 0;
  uint32_t module_loader = 0;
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

  // The major version of the library's own class files, which tells its release. No class may be
  // newer, since it could need what the library lacks.
  uint16_t library_version = 0;

  // All of these are loaded at boot.
  Rel<Class> object_class;
  Rel<Class> class_class;
  Rel<Class> string_class;
  Rel<Class> cloneable_class;
  Rel<Class> serializable_class;
  Rel<Class> throwable_class;
  Rel<Class> error_class;
  Rel<Class> thread_class;
  Rel<Class> class_loader_class;
  Rel<Class> reference_class;
  Rel<Class> out_of_memory_class;
  Rel<Class> stack_overflow_class;
  std::array<Rel<Class>, kBasicTypes> basic_classes;
  std::array<Rel<Class>, kBasicTypes> basic_arrays;
  KnownFields fields;

  Rel<LoaderData> boot_loader;
  Rel<LoaderData> loaders;  // All of them, linked by LoaderData::next.
  Rel<Module> base_module;
  StringTable strings;
  std::atomic<uint32_t> hidden_class_count{0};
  // For a library that asks the VM for the ids of its threads. It gives the main thread id 3.
  std::atomic<int64_t> next_thread_id{4};

  gc::RootId boot_unnamed_module = 0;
  gc::RootId main_thread = 0;
  gc::RootId main_thread_group = 0;
  // An array of errors made in advance for a full heap. Each but the first is used once, with a
  // stack trace.
  gc::RootId heap_errors = 0;
  gc::RootId termination_error = 0;  // Pending while a thread is terminated.
  // The library's daemons, until they are first needed; see runtime/jdk/threads/library_daemons.h.
  std::array<gc::RootId, 3> dormant_daemons{};

  // Where machine code calls a method that has none. The snapshot is made without a compiler, and
  // so holds zero here.
  std::atomic<uintptr_t> entry_of_interpreted{0};

  // A word for each row of the binding table; see runtime/jdk/bindings/bindings.h.
  static constexpr size_t kMostBindings = 1280;
  std::array<std::atomic<uint32_t>, kMostBindings> bindings{};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_UNIVERSE_H_
