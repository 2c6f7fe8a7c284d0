// Reads a method's StackMapTable (JVMS 4.7.4). The attribute gives each frame as a change to the
// one before, and this expands them all into whole frames.
#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_STACK_MAP_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_STACK_MAP_H_

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/classfile/byte_reader.h"
#include "runtime/link/verifier/structure.h"

namespace gangway::verifier {

class StackMap {
 public:
  // A part of `types_`. A frame that only drops or adds locals shares them with the one before.
  struct Slice {
    uint32_t start = 0;
    uint32_t size = 0;
  };
  struct Entry {
    uint32_t bci = 0;
    Slice locals;
    Slice stack;
    bool this_uninitialized = false;
  };

  // `first` is the frame at the start of the method. A malformed table is a failure in `context`.
  StackMap(Context& context, const Body& body, const Frame& first);

  // The entries are in order of bci, and each is at the start of an instruction.
  std::span<const Entry> entries() const { return entries_; }
  const Entry* Find(uint32_t bci) const;
  std::span<const Type> Types(Slice slice) const {
    return {types_.data() + slice.start, slice.size};
  }

 private:
  void ReadFrame(Entry& entry);
  void Chop(Slice& locals, int count);
  // Adds `count` values to the end of `slice`.
  void Extend(Slice& slice, uint32_t count, Type second_half);
  Type ReadType();

  Context& context_;
  const Body& body_;
  classfile::ByteReader reader_{{}};
  std::vector<Type> types_;
  std::vector<Entry> entries_;
};

}  // namespace gangway::verifier

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_STACK_MAP_H_
