// The loader's own methods still make packages and protection domains.
#include "runtime/jdk/class_path/class_path.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/mutex.h"
#include "base/text.h"
#include "runtime/classfile/jimage.h"
#include "runtime/classfile/modified_utf8.h"
#include "runtime/jdk/by_name.h"
#include "runtime/jdk/class_path/search.h"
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

constexpr std::string_view kLoader = "java/lang/ClassLoader";

bool MakeDomain(JavaThread& thread, Handle loader, ClassPathElement& element) {
  const Local url(thread, GetRoot(thread, element.url));
  const Local source(thread,
                     Construct(thread, "java/security/CodeSource",
                               "(Ljava/net/URL;[Ljava/security/CodeSigner;)V", url, nullptr));
  if (!source) return false;
  Object* domain =
      Call(thread,
           LibraryMethod(thread, "java/security/SecureClassLoader", "getProtectionDomain",
                         "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;"),
           loader, source)
          .reference;
  if (domain != nullptr) element.domain = AddRoot(thread, gc::RootKind::kStrong, domain);
  return element.domain != 0;
}

void DefineDescribedPackage(JavaThread& thread, Handle loader, const Manifest& manifest,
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
  CallVirtual(
      thread, loader, "definePackage",
      "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"
      "Ljava/lang/String;Ljava/lang/String;Ljava/net/URL;)Ljava/lang/Package;",
      name, texts[0], texts[1], texts[2], texts[3], texts[4], texts[5], nullptr);
  // It was defined already.
  if (IsPending(thread, kIllegalArgumentException)) thread.TakeException();
}

// What the loader does before it defines a class. Later classes of the package would fare the same.
bool AdmitPackage(JavaThread& thread, Handle loader, ClassPathElement& element,
                  std::string_view package, Handle class_name) {
  if (element.packages.contains(package)) return true;
  if (element.domain == 0 && !MakeDomain(thread, loader, element)) return false;
  const Local name(thread, NewString(thread, classfile::BinaryName(package)));
  if (!name) return false;
  if (package.empty()) {
    const Local module(thread,
                       GetField<Object*>(thread, *loader, thread.fields().loader_unnamed_module));
    Call(thread,
         LibraryMethod(thread, kLoader, "getNamedPackage",
                       "(Ljava/lang/String;Ljava/lang/Module;)Ljava/lang/NamedPackage;"),
         loader, name, module);
  } else {
    if (element.jar != nullptr)
      DefineDescribedPackage(thread, loader, element.jar->manifest(), package, name);
    if (thread.has_exception()) return false;
    const Local url(thread, GetRoot(thread, element.url));
    CallVirtual(thread, loader, "defineOrCheckPackage",
                "(Ljava/lang/String;Ljava/util/jar/Manifest;Ljava/net/URL;)Ljava/lang/Package;",
                name, nullptr, url);
  }
  if (thread.has_exception()) return false;
  const Local domain(thread, GetRoot(thread, element.domain));
  Call(thread,
       LibraryMethod(
           thread, kLoader, "preDefineClass",
           "(Ljava/lang/String;Ljava/security/ProtectionDomain;)Ljava/security/ProtectionDomain;"),
       loader, class_name, domain);
  if (thread.has_exception()) return false;
  element.packages.emplace(package);
  return true;
}

// Whether the loader would go straight to its class path for this name.
bool IsForClassPath(JavaThread& thread, std::string_view name) {
  if (!classfile::IsAscii(name) || !classfile::IsValidClassName(name) ||
      name.starts_with("java/") || name.starts_with("META-INF/")) {
    return false;
  }
  const Class* system = FindLoadedClass(thread, *thread.universe().boot_loader, "java/lang/System");
  const std::string_view package = PackageNameOf(name);
  return GetStatic<Object*>(thread, *system, "security") == nullptr &&
         (package.empty() || thread.vm().image().ModuleOfPackage(package).empty());
}

Object* ApplicationLoaderObject(JavaThread& thread) {
  const Class* loaders =
      FindLoadedClass(thread, *thread.universe().boot_loader, "jdk/internal/loader/ClassLoaders");
  return GetStatic<Object*>(thread, *loaders, "APP_LOADER");
}

}  // namespace

Object* UrlClassPathOf(JavaThread& thread, Handle loader) {
  auto known = [&] { return GetField<Object*>(thread, *loader, kClassPathField); };
  if (known() != nullptr || *loader != ApplicationLoaderObject(thread)) return known();
  const Local text(thread, NewString(thread, thread.vm().options().class_path));
  Object* path = !text ? nullptr
                       : Construct(thread, "jdk/internal/loader/URLClassPath",
                                   "(Ljava/lang/String;Z)V", text, /*skip_empty=*/false);
  if (path == nullptr) return nullptr;
  const ScopedLock lock(thread.vm().metadata_mutex());
  if (known() == nullptr) SetField<Object*>(thread, *loader, kClassPathField, path);
  return known();
}

bool IsApplicationClassPath(JavaThread& thread, Handle java_path) {
  Object* loader = ApplicationLoaderObject(thread);
  return loader != nullptr && GetField<Object*>(thread, loader, kClassPathField) == *java_path;
}

Class* LoadFromClassPath(JavaThread& thread, LoaderData& loader, std::string_view name) {
  if (!IsForClassPath(thread, name)) return nullptr;
  const Local object(thread, LoaderObject(thread, loader));
  const Local java_name(thread, NewString(thread, classfile::BinaryName(name)));
  if (!java_name) return nullptr;
  // The loader's own lock for the name, since another thread may be calling loadClass.
  const Local lock(thread, CallVirtual(thread, object, "getClassLoadingLock",
                                       "(Ljava/lang/String;)Ljava/lang/Object;", java_name)
                               .reference);
  const MonitorScope loading(thread, lock);
  if (!loading) return nullptr;
  if (Class* type = FindLoadedClass(thread, loader, name)) return type;

  std::optional<std::vector<uint8_t>> bytes;
  Local domain(thread);
  {
    const Local java_path(thread, UrlClassPathOf(thread, object));
    const MonitorScope searching(thread, java_path);
    if (!searching) return nullptr;
    auto& path = thread.vm().Part<ClassPathSearch>();
    const std::string file_name = Cat(name, ".class");
    ClassPathElement* element = nullptr;
    for (size_t i = 0; element == nullptr || !element->Holds(thread, file_name, bytes); ++i) {
      element = path.At(thread, java_path, i);
      if (element == nullptr) return nullptr;
    }
    if (!bytes || !AdmitPackage(thread, object, *element, PackageNameOf(name), java_name))
      return nullptr;
    domain.set(GetRoot(thread, element->domain));
  }
  Local mirror(thread);
  return DefineClass(thread, loader,
                     {.bytes = *bytes, .expected_name = name, .protection_domain = domain}, mirror);
}

const Manifest* FirstManifestOfClassPath(JavaThread& thread) {
  const Local loader(thread, ApplicationLoaderObject(thread));
  const Local java_path(thread, UrlClassPathOf(thread, loader));
  const MonitorScope searching(thread, java_path);
  const ClassPathElement* first =
      searching ? thread.vm().Part<ClassPathSearch>().At(thread, java_path, 0) : nullptr;
  return first == nullptr || first->jar == nullptr ? nullptr : &first->jar->manifest();
}

}  // namespace gangway
