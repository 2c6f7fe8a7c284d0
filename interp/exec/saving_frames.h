// Copies frames out of a thread's stack and back in, for continuations. These do the work of the
// Engine's functions of the same names.
#ifndef GANGWAY_INTERP_EXEC_SAVING_FRAMES_H_
#define GANGWAY_INTERP_EXEC_SAVING_FRAMES_H_

#include "interp/exec/frames.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/saved_frames.h"

namespace gangway::interp {

[[nodiscard]] bool CopyFrames(JavaThread& thread, const Slot* base, FrameCopy& copy);
// Puts them above `entry`, and makes them the thread's newest. It reaches no safepoint.
void RestoreFrames(JavaThread& thread, const SavedFrames& frames, EntryFrame& entry);
void WalkSavedFrames(const JavaThread& thread, const SavedFrames& frames,
                     Engine::FrameVisitor visit);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_SAVING_FRAMES_H_
