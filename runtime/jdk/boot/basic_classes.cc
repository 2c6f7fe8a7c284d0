#include "runtime/jdk/boot/basic_classes.h"

#include "runtime/jdk/bindings/access.h"
#include "runtime/link/load/class_builder.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/load/class_registry.h"

namespace gangway {
namespace {

bool AddPrimitiveType(JavaThread& thread, BasicType primitive) {
  Universe& universe = thread.universe();
  LoaderData& boot = *universe.boot_loader;
  constexpr uint16_t kAccess =
      classfile::kAccPublic | classfile::kAccFinal | classfile::kAccAbstract;
  Class* type =
      NewClass(thread, {boot, boot, boot.arena, universe.object_class->package, nullptr, {}},
               classfile::KeywordOf(primitive), kAccess, 0);
  if (type == nullptr) return false;
  type->type = primitive;
  type->state = Class::State::kInitialized;
  AddToOwner(*type);
  universe.basic_classes[static_cast<size_t>(primitive)] = type;
  return true;
}

}  // namespace

bool LoadBasicClasses(JavaThread& thread) {
  Universe& universe = thread.universe();
  GW_ASSERT(universe.boot_loader == nullptr);
  universe.boot_loader = NewLoaderData(thread, LoaderData::Kind::kBoot, nullptr);
  if (universe.boot_loader == nullptr) return false;
  PublishLoaderData(universe, *universe.boot_loader);

  // Object and Class come first, since every later class needs them for its mirror.
  const std::pair<Rel<Class>&, jdk::ClassBinding> known[] = {
      {universe.object_class, jdk::kObject},
      {universe.class_class, jdk::kClass},
      {universe.string_class, jdk::kString},
      {universe.cloneable_class, jdk::kCloneable},
      {universe.serializable_class, jdk::kSerializable},
      {universe.throwable_class, jdk::kThrowable},
      {universe.error_class, jdk::kError},
      {universe.thread_class, jdk::kThread},
      {universe.class_loader_class, jdk::kClassLoader},
      {universe.reference_class, jdk::kReference},
      {universe.out_of_memory_class, jdk::kOutOfMemoryError},
      {universe.stack_overflow_class, jdk::kStackOverflowError},
  };
  for (const auto& [place, binding] : known) {
    place = RequireClass(thread, binding);
    if (place == nullptr) return false;
  }

  constexpr auto kObject = static_cast<size_t>(BasicType::kReference);
  universe.basic_classes[kObject] = universe.object_class;
  for (size_t i = 0; i < kObject; ++i) {
    if (!AddPrimitiveType(thread, static_cast<BasicType>(i))) return false;
  }
  // A mirror is an instance of java.lang.Class, so that class and its supertypes were made without
  // one. The primitive types lack one too.
  for (Class* type = universe.boot_loader->owned_classes; type != nullptr;
       type = type->next_owned) {
    if (type->mirror == 0 && CreateMirror(thread, *type) == nullptr) return false;
  }
  for (size_t i = static_cast<size_t>(BasicType::kVoid) + 1; i <= kObject; ++i) {
    universe.basic_arrays[i] = ArrayClassOf(thread, *universe.basic_classes[i]);
    if (universe.basic_arrays[i] == nullptr) return false;
  }
  return true;
}

}  // namespace gangway
