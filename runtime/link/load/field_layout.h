// Decides where fields lie: instance fields in objects, and static fields in the class's mirror.
#ifndef GANGWAY_RUNTIME_LINK_LOAD_FIELD_LAYOUT_H_
#define GANGWAY_RUNTIME_LINK_LOAD_FIELD_LAYOUT_H_

#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Places the instance fields after the superclass's, and fills in the shape.
// False when the metaspace is full.
[[nodiscard]] bool LayOutInstance(JavaThread& thread, Arena& arena, Class& type);
// Places static fields, and the constants that are objects, after the mirror's own fields.
// java.lang.Class must have been laid out.
void LayOutMirror(JavaThread& thread, Class& type);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_LOAD_FIELD_LAYOUT_H_
