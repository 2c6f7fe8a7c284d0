#include "runtime/jdk/class_path/class_path.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/mutex.h"
#include "base/text.h"
#include "runtime/classfile/jimage.h"
#include "runtime/classfile/modified_utf8.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/class_path/search.h"
#include "runtime/jdk/releases/access_control.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/load/modules.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/thread/sync/monitor_scope.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

bool MakeDomain(JavaThread& thread, Handle loader, ClassPathElement& element) {
  const Local url(thread, GetRoot(thread, element.url));
  const Local source(thread, Construct(thread, jdk::kNewCodeSourceWithSigners, url, nullptr));
  if (!source) return false;
  Object* domain = Call(thread, jdk::kSecureClassLoaderGetDomain, loader, source).reference;
  if (domain != nullptr) element.domain = AddRoot(thread, gc::RootKind::kStrong, domain);
  return element.domain != 0;
}

void DefinePackageFromManifest(JavaThread& thread, Handle loader, const Manifest& manifest,
                               std::string_view package, Handle name) {
  auto text = [&](std::string_view attribute) {
    const std::string* value = manifest.Find(attribute, package);
    return value == nullptr || thread.has_exception() ? nullptr : NewString(thread, *value);
  };
  const std::array<Local, 6> texts = {
      Local(thread, text("specification-title")),    Local(thread, text("specification-version")),
      Local(thread, text("specification-vendor")),   Local(thread, text("implementation-title")),
      Local(thread, text("implementation-version")), Local(thread, text("implementation-vendor"))};
  if (thread.has_exception()) return;
  Call(thread, jdk::kClassLoaderDefinePackage, loader, name, texts[0], texts[1], texts[2], texts[3],
       texts[4], texts[5], nullptr);
  // That exception only means that the package was defined already.
  if (IsPending(thread, kIllegalArgumentException)) thread.TakeException();
}

// Does what the loader does before it defines a class: it defines the package, and checks that the
// class may join it. Later classes of that package from the same element would get the same result,
// so this is done once for each pair.
bool AdmitPackage(JavaThread& thread, Handle loader, ClassPathElement& element,
                  std::string_view package, Handle class_name) {
  if (element.packages.contains(package)) return true;
  if (element.domain == 0 && !MakeDomain(thread, loader, element)) return false;
  const Local name(thread, NewString(thread, classfile::BinaryName(package)));
  if (!name) return false;
  if (package.empty()) {
    const Local module(thread, GetField(thread, *loader, jdk::kClassLoaderUnnamedModule));
    Call(thread, jdk::kClassLoaderGetNamedPackage, loader, name, module);
  } else {
    if (element.jar != nullptr)
      DefinePackageFromManifest(thread, loader, element.jar->manifest(), package, name);
    if (thread.has_exception()) return false;
    const Local url(thread, GetRoot(thread, element.url));
    Call(thread, jdk::kBuiltinClassLoaderDefineOrCheckPackage, loader, name, nullptr, url);
  }
  if (thread.has_exception()) return false;
  const Local domain(thread, GetRoot(thread, element.domain));
  Call(thread, jdk::kClassLoaderPreDefineClass, loader, class_name, domain);
  if (thread.has_exception()) return false;
  element.packages.emplace(package);
  return true;
}

// Whether the loader would go straight to its class path for this name. It would not if a module
// has the package. Odd names and a security manager are left to it as well.
bool IsForClassPath(JavaThread& thread, const LoaderData& loader, std::string_view name) {
  if (!classfile::IsAscii(name) || !classfile::IsValidClassName(name) ||
      name.starts_with("java/") || name.starts_with("META-INF/")) {
    return false;
  }
  const std::string_view package = PackageNameOf(name);
  const Package* known = FindPackage(thread, loader, package);
  return !HasSecurityManager(thread) && (known == nullptr || known->module == nullptr) &&
         (package.empty() || thread.vm().image().ModuleOfPackage(package).empty());
}

Object* ApplicationLoaderObject(JavaThread& thread) {
  return GetStatic(thread, jdk::kClassLoadersApplication);
}

}  // namespace

Object* UrlClassPathOf(JavaThread& thread, Handle loader) {
  thread.MaybeSafepoint();
  auto known = [&] { return GetField(thread, *loader, jdk::kBuiltinClassLoaderClassPath); };
  if (known() != nullptr || *loader != ApplicationLoaderObject(thread)) return known();
  const Local text(thread, NewString(thread, thread.vm().options().class_path));
  Object* path = !text
                     ? nullptr
                     : Construct(thread, jdk::kNewURLClassPathFromText, text, /*skip_empty=*/false);
  if (path == nullptr) return nullptr;
  // Threads may race to make it, and the first one's is kept.
  const ScopedLock lock(thread.vm().metadata_mutex());
  if (known() == nullptr) SetField(thread, *loader, jdk::kBuiltinClassLoaderClassPath, path);
  return known();
}

bool IsApplicationClassPath(JavaThread& thread, Handle url_class_path) {
  const NoSafepointScope no_safepoint(thread);
  Object* loader = ApplicationLoaderObject(thread);
  return loader != nullptr &&
         GetField(thread, loader, jdk::kBuiltinClassLoaderClassPath) == *url_class_path;
}

Class* LoadFromClassPath(JavaThread& thread, LoaderData& loader, std::string_view name) {
  GW_ASSERT(loader.kind == LoaderData::Kind::kApplication);
  thread.MaybeSafepoint();
  if (!IsForClassPath(thread, loader, name)) return nullptr;
  const Local object(thread, LoaderObject(thread, loader));
  const Local java_name(thread, NewString(thread, classfile::BinaryName(name)));
  if (!java_name) return nullptr;
  // Takes the loader's own lock for the name, since another thread may be calling loadClass.
  const Local lock(thread, Call(thread, jdk::kClassLoaderGetLock, object, java_name).reference);
  const MonitorScope loading(thread, lock);
  if (!loading) return nullptr;
  if (Class* type = FindLoadedClass(thread, loader, name)) return type;

  std::optional<std::vector<uint8_t>> bytes;
  Local domain(thread);
  {
    const Local url_class_path(thread, UrlClassPathOf(thread, object));
    const MonitorScope searching(thread, url_class_path);
    if (!searching) return nullptr;
    auto& path = thread.vm().Part<ClassPathSearch>();
    const std::string file_name = Cat(name, ".class");
    ClassPathElement* element = nullptr;
    for (size_t i = 0; element == nullptr || !element->Find(thread, file_name, bytes); ++i) {
      element = path.ElementAt(thread, url_class_path, i);
      if (element == nullptr) return nullptr;
    }
    if (!bytes || !AdmitPackage(thread, object, *element, PackageNameOf(name), java_name))
      return nullptr;
    domain.set(GetRoot(thread, element->domain));
  }
  Local mirror(thread);
  return DefineClass(
      thread, loader,
      {.bytes = *bytes, .expected_name = name, .protection_domain = domain, .is_shareable = true},
      mirror);
}

const Manifest* FirstManifestOfClassPath(JavaThread& thread) {
  const Local loader(thread, ApplicationLoaderObject(thread));
  const Local url_class_path(thread, UrlClassPathOf(thread, loader));
  const MonitorScope searching(thread, url_class_path);
  const ClassPathElement* first =
      searching ? thread.vm().Part<ClassPathSearch>().ElementAt(thread, url_class_path, 0)
                : nullptr;
  return first == nullptr || first->jar == nullptr ? nullptr : &first->jar->manifest();
}

}  // namespace gangway
