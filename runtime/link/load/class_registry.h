// The last steps in making a class: its mirror, and its entries in the loaders'
// tables.
#ifndef GANGWAY_RUNTIME_LINK_LOAD_CLASS_REGISTRY_H_
#define GANGWAY_RUNTIME_LINK_LOAD_CLASS_REGISTRY_H_

#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

// Null when the metaspace is full. It is not yet in Universe::loaders.
LoaderData* NewLoaderData(JavaThread& thread, LoaderData::Kind kind, Object* loader);
// With Vm::metadata_mutex() held.
void PublishLoaderData(Universe& universe, LoaderData& loader);
// Of one that is unpublished or unreachable, with all its classes.
void FreeLoaderData(JavaThread& thread, LoaderData& loader);

Object* CreateMirror(JavaThread& thread, Class& type);

// Holds a class while it is made. Unless that is kept, its memory and its mirror's root are
// given back.
class ClassDraft {
 public:
  ClassDraft(JavaThread& thread, LoaderData& owner);
  ClassDraft(const ClassDraft&) = delete;
  ClassDraft& operator=(const ClassDraft&) = delete;
  ~ClassDraft();

  Arena& arena() { return draft_.arena; }
  Class* Hold(Class* type) { return type_ = type; }
  void Keep() { is_kept_ = true; }

 private:
  JavaThread& thread_;
  LoaderData& owner_;
  Draft draft_;
  Class* type_ = nullptr;
  bool is_kept_ = false;
};

// With Vm::metadata_mutex() held, once a new class is there to stay.
void AddToOwner(Class& type);

// Makes `type` what `loader` answers for its name, unless another class is that
// already. Returns whichever it is.
Class* RecordClass(JavaThread& thread, LoaderData& loader, Class& type, bool defining);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_LOAD_CLASS_REGISTRY_H_
