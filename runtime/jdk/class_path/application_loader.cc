#include "runtime/jdk/class_path/application_loader.h"

#include "runtime/classfile/modified_utf8.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/vm/calls.h"

namespace gangway {

LoaderData* ApplicationLoader(JavaThread& thread) {
  Local loader(thread, Call(thread, jdk::kClassLoaderGetSystem).reference);
  return loader ? LoaderDataOf(thread, loader) : nullptr;
}

Class* LoadApplicationClass(JavaThread& thread, std::string_view name) {
  LoaderData* loader = ApplicationLoader(thread);
  if (loader == nullptr) return nullptr;
  return LoadClass(thread, *loader, classfile::InternalName(classfile::Utf8ToModifiedUtf8(name)));
}

}  // namespace gangway
