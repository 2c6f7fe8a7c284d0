#include "runtime/link/application_loader.h"

#include "runtime/calls.h"
#include "runtime/classfile/modified_utf8.h"
#include "runtime/link/class_loading.h"

namespace gangway {

LoaderData* ApplicationLoader(JavaThread& thread) {
  Local loader(thread, CallStatic(thread, "java/lang/ClassLoader", "getSystemClassLoader",
                                  "()Ljava/lang/ClassLoader;")
                           .reference);
  return loader ? LoaderDataOf(thread, loader) : nullptr;
}

Class* LoadApplicationClass(JavaThread& thread, std::string_view name) {
  LoaderData* loader = ApplicationLoader(thread);
  if (loader == nullptr) return nullptr;
  return LoadClass(thread, *loader, classfile::InternalName(classfile::Utf8ToModifiedUtf8(name)));
}

}  // namespace gangway
