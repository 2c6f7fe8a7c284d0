#include "runtime/jdk/bindings/access.h"

#include "base/text.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/exceptions.h"

namespace gangway {
namespace {

using jdk::OwnerOf;
using jdk::RowId;
using jdk::RowOf;

// The library's classes are never unloaded, so what `find` has given once stays right.
template <typename T, typename Finder>
T* Remembered(JavaThread& thread, RowId id, Finder find) {
  std::atomic<uint32_t>& word = jdk::WordOf(thread, id);
  if (const MetaOffset known = word.load(std::memory_order_acquire))
    return &thread.Metadata<T>(known);
  T* found = find();
  if (found != nullptr) word.store(thread.OffsetOf(found), std::memory_order_release);
  return found;
}

Method* MethodIn(JavaThread& thread, const Class* holder, RowId id) {
  if (holder == nullptr) return nullptr;
  return Remembered<Method>(thread, id, [&] {
    return holder->FindMethod(RowOf(thread, id).name, RowOf(thread, id).descriptor);
  });
}

// Only a method that some libraries lack can be missing.
Method* RequireMethodIn(JavaThread& thread, const Class* holder, RowId id) {
  Method* method = MethodIn(thread, holder, id);
  if (method != nullptr || holder == nullptr) return method;
  return Throw(thread, kNoSuchMethodError,
               Cat(holder->JavaName(), ".", RowOf(thread, id).name, RowOf(thread, id).descriptor));
}

}  // namespace

Class* FindLoadedClass(JavaThread& thread, jdk::ClassBinding binding) {
  return Remembered<Class>(thread, binding.id, [&] {
    return FindLoadedClass(thread, *thread.universe().boot_loader, binding.name);
  });
}

Class* RequireClass(JavaThread& thread, jdk::ClassBinding binding) {
  thread.MaybeSafepoint();
  return Remembered<Class>(thread, binding.id,
                           [&] { return RequireBootClass(thread, binding.name); });
}

Class* RequireInitialized(JavaThread& thread, jdk::ClassBinding binding) {
  Class* type = RequireClass(thread, binding);
  return type != nullptr && InitializeClass(thread, *type) ? type : nullptr;
}

bool HasMember(JavaThread& thread, const Object* object, RowId member) {
  return IsInstance(thread, object, OwnerOf(member));
}

StaticPlace PlaceOfStatic(JavaThread& thread, RowId field) {
  const Class* holder = FindLoadedClass(thread, OwnerOf(field));
  GW_CHECK(holder != nullptr);
  std::atomic<uint32_t>& word = jdk::WordOf(thread, field);
  if (word.load(std::memory_order_relaxed) == 0) {
    const Field* found =
        holder->FindField(RowOf(thread, field).name, RowOf(thread, field).descriptor);
    GW_CHECK(found != nullptr && "the library has passed CheckBindings");
    word.store(found->offset, std::memory_order_relaxed);
  }
  return {MirrorOf(thread, *holder), word.load(std::memory_order_relaxed)};
}

bool Is(const Method& method, jdk::AnyMethodBinding binding) {
  const auto is_so_in = [&](jdk::Release release) {
    const jdk::Row row = RowOf(release, binding.id);
    return method.name() == row.name && method.descriptor() == row.descriptor;
  };
  return Is(*method.holder, OwnerOf(binding.id)) &&
         (is_so_in(jdk::Release::k17) || is_so_in(jdk::Release::k25));
}

Method* FindLoadedMethod(JavaThread& thread, jdk::AnyMethodBinding binding) {
  return MethodIn(thread, FindLoadedClass(thread, OwnerOf(binding.id)), binding.id);
}

Method* RequireMethod(JavaThread& thread, jdk::AnyMethodBinding binding) {
  return RequireMethodIn(thread, RequireInitialized(thread, OwnerOf(binding.id)), binding.id);
}

// Selection starts from the library's own declaration, so a guest's private or static method of the
// same name cannot take its place.
Method* SelectMethod(JavaThread& thread, jdk::AnyMethodBinding binding, Handle receiver) {
  Method* declared = RequireMethodIn(thread, RequireClass(thread, OwnerOf(binding.id)), binding.id);
  if (declared == nullptr) return nullptr;
  // The verifier lets any object pass for an interface, so selection tests that itself, and throws.
  GW_ASSERT(declared->holder->is_interface() || HasMember(thread, *receiver, binding.id));
  return SelectMethod(thread, thread.ClassOf(*receiver), *declared);
}

}  // namespace gangway
