// One pass over a method's bytecode before it is translated, which finds where blocks begin and
// which locals are ever written.
#ifndef GANGWAY_INTERP_TRANSLATE_BYTECODE_SURVEY_H_
#define GANGWAY_INTERP_TRANSLATE_BYTECODE_SURVEY_H_

#include <cstdint>
#include <vector>

#include "runtime/classfile/attributes.h"

namespace gangway::interp {

class BytecodeSurvey {
 public:
  enum Mark : uint8_t {
    kJoin = 1,          // A branch leads here, or code falls into an exception handler here.
    kLoopHead = 2,      // The target of a backward branch.
    kCatchChanges = 4,  // An exception handler's range begins or ends here.
    kHandler = 8,       // An exception handler begins here.
  };

  explicit BytecodeSurvey(classfile::CodeAttribute code);

  bool Is(uint32_t bci, Mark mark) const { return (marks_[bci] & mark) != 0; }
  bool IsStored(uint32_t local) const { return stored_[local]; }
  bool has_loops() const { return has_loops_; }
  bool has_subroutines() const { return has_subroutines_; }

 private:
  std::vector<uint8_t> marks_;
  std::vector<bool> stored_;
  bool has_loops_ = false;
  bool has_subroutines_ = false;
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_BYTECODE_SURVEY_H_
