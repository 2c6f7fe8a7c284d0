// The instructions by which code changes as it runs. There are three kinds of change:
//
//   linking        An unlinked instruction has the Link handler. When it first runs, that resolves
//                  its symbolic reference, fills in its immediates and installs the real handler.
//   retranslation  A Count instruction that reaches zero has its method translated again.
//   migration      The first instruction and the loop heads of the replaced code then get the
//                  Migrate handler, which moves each frame that comes by into the newer code.
#ifndef GANGWAY_INTERP_EXEC_PATCHING_H_
#define GANGWAY_INTERP_EXEC_PATCHING_H_

#include "interp/exec/dispatch.h"

namespace gangway::interp {

void LinkAndRun(GW_HANDLER_PARAMETERS);
void RetranslateAndContinue(GW_HANDLER_PARAMETERS);
void MoveToNewerCode(GW_HANDLER_PARAMETERS);
// The slow path of a Heat, and the rest of one whose frame stays in the interpreter.
void ReportHeat(GW_HANDLER_PARAMETERS);
void SkipHeat(GW_HANDLER_PARAMETERS);

// Threads may lose each other's counts, which does no harm.
struct Count {
  GW_RUN {
    int32_t left = ReadShared(at.Get(kCountdown)) - 1;
    Patch(at.Get(kCountdown), left);
    if (left < 0) [[unlikely]]
      return at.SlowPath(RetranslateAndContinue);
    return at.Next();
  }
};

// Once there is machine code that begins here, the upper tier puts that in the handler's place.
struct Heat {
  GW_RUN {
    const uint32_t count = ReadShared(at.Get(kHeatCount)) + 1;
    Patch(at.Get(kHeatCount), count);
    if (count > ReadShared(at.Get(kNextReport))) [[unlikely]]
      return at.SlowPath(ReportHeat);
    return at.Next();
  }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_PATCHING_H_
