// The last steps in making a class, which are its mirror and its entry in the loader's table; and
// the reverse, when a loader is unloaded.
#ifndef GANGWAY_RUNTIME_LINK_LOAD_CLASS_REGISTRY_H_
#define GANGWAY_RUNTIME_LINK_LOAD_CLASS_REGISTRY_H_

#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

// Null when the metaspace is full. It is not yet in Universe::loaders.
LoaderData* NewLoaderData(JavaThread& thread, LoaderData::Kind kind, Object* loader);
// Needs Vm::metadata_mutex(), except at boot.
void PublishLoaderData(Universe& universe, LoaderData& loader);
// Frees a loader that is unpublished or unreachable, with all its classes.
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

// Lists a new class with its owner, once it is there to stay. Needs Vm::metadata_mutex(), except at
// boot.
void AddToOwner(Class& type);

// Makes `type` what `loader` answers for its name, unless another class is that
// already. Returns whichever it is.
Class* RecordClass(JavaThread& thread, LoaderData& loader, Class& type, bool defining);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_LOAD_CLASS_REGISTRY_H_
