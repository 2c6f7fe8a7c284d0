// A method's StackMapTable (JVMS 4.7.4), expanded.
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
  // A run of `types_`. Frames that only drop or add locals share theirs.
  struct Run {
    uint32_t start = 0;
    uint32_t size = 0;
  };
  struct Entry {
    uint32_t bci = 0;
    Run locals;
    Run stack;
    bool this_uninitialized = false;
  };

  // Check the context for failure afterwards.
  StackMap(Context& context, const Body& body, const Frame& first);

  // In order of bci, each at an instruction.
  std::span<const Entry> entries() const { return entries_; }
  const Entry* Find(uint32_t bci) const;
  std::span<const Type> Types(Run run) const { return {types_.data() + run.start, run.size}; }

 private:
  void ReadFrame(Entry& entry);
  void Chop(Run& locals, int count);
  // Adds `count` values to the end of `run`.
  void Extend(Run& run, uint32_t count, Type second_half);
  Type ReadType();

  Context& context_;
  const Body& body_;
  classfile::ByteReader reader_{{}};
  std::vector<Type> types_;
  std::vector<Entry> entries_;
};

}  // namespace gangway::verifier

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_STACK_MAP_H_
