// The form in which an engine puts Java frames aside, and takes them up again: a list of
// references, and a list of bytes that hold all the rest. Only the engine knows what the bytes
// mean. They hold no address, so the frames can go on at any place of any thread's stack.
#ifndef GANGWAY_RUNTIME_VM_SAVED_FRAMES_H_
#define GANGWAY_RUNTIME_VM_SAVED_FRAMES_H_

#include <cstddef>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "runtime/object/frame_reference.h"
#include "runtime/object/slot.h"

namespace gangway {

// Frames on their way to the heap. It lists the slots of the references and not their values, so
// that it stays right while the memory for the frames is being allocated.
struct FrameCopy {
  absl::InlinedVector<FrameReference, 128> references;
  absl::InlinedVector<uint8_t, 1024> bytes;
  size_t slots = 0;  // How much of a stack they need.
};

// Frames in the heap. These are raw addresses inside an object.
struct SavedFrames {
  char* references;  // The first of as many reference fields as the FrameCopy had.
  const uint8_t* bytes;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_SAVED_FRAMES_H_
