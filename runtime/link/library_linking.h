// What loading and linking need to know about the class library, beyond what the JVM specification
// says. runtime/jdk implements it.
#ifndef GANGWAY_RUNTIME_LINK_LIBRARY_LINKING_H_
#define GANGWAY_RUNTIME_LINK_LIBRARY_LINKING_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/classfile/constant_pool.h"
#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

struct Wording;

// The kinds of class that the library's reflection generates, which may break the usual rules.
enum class Accessor : uint8_t {
  kAny,
  kSerialization,  // Runs a superclass's constructor on an object of any class.
};

class LibraryLinking {
 public:
  // The steps of building a class, in order. They reach no safepoint, and may be repeated, since
  // threads race to define a class. All but the last are for classes of the library's loaders.

  // The fields that the VM adds to it, to keep its own data in instances.
  virtual std::vector<classfile::NameAndType> InjectedFields(JavaThread& thread,
                                                             const Class& type) const = 0;
  // If the collector treats its instances specially, sets its shape and places those fields.
  virtual void SetSpecialShape(JavaThread& thread, Class& type) const = 0;
  // Notes the offsets of the fields that C++ uses, and gives methods their C++ bodies.
  virtual void BindMembers(JavaThread& thread, Class& type) const = 0;
  // The Method::Flags that the annotations of a trusted class's method ask for.
  virtual uint16_t AnnotatedFlags(const Method& method) const = 0;

  // Fills the fields of a new mirror that the linker does not know. It reaches no safepoint.
  virtual void CompleteMirror(JavaThread& thread, Class& type, Object* mirror) const = 0;

  // These five reach no safepoint either. The first takes the class of a ClassLoader.
  virtual LoaderData::Kind KindOfLoader(const Class& type) const = 0;
  virtual bool IsAccessor(const Class& type, Accessor kind) const = 0;
  virtual std::string_view PackageOfAccessors() const = 0;
  // The static method that takes a new object whose class has a finalizer.
  virtual Method& FinalizerRegistration(JavaThread& thread) const = 0;
  virtual const Wording& wording(const JavaThread& thread) const = 0;

  // The rest run Java.

  // A quick way to the application loader's answer. Null with nothing pending if there is none.
  virtual Class* LoadFromClassPath(JavaThread& thread, LoaderData& loader,
                                   std::string_view name) const = 0;
  // Searches what -Xbootclasspath/a names. Null with nothing pending if the class is not there.
  virtual Class* LoadFromBootClassPath(JavaThread& thread, std::string_view name) const = 0;
  // ClassLoader.loadClass, which gives a mirror or null.
  virtual Object* AskLoader(JavaThread& thread, Handle loader, Handle name) const = 0;
  virtual bool ModuleReads(JavaThread& thread, Handle reader, Handle module) const = 0;
  virtual bool ModuleExports(JavaThread& thread, Handle module, Handle package,
                             Handle reader) const = 0;
  virtual Object* NewInitializerError(JavaThread& thread, Handle cause) const = 0;
  // Makes the object for a constant that is a number, a method type, a method handle or dynamic.
  virtual Object* MakeConstant(JavaThread& thread, Class& from, uint16_t index) const = 0;

 protected:
  ~LibraryLinking() = default;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_LIBRARY_LINKING_H_
