// The instructions by which code changes as it runs.
#ifndef GANGWAY_INTERP_EXEC_PATCHING_H_
#define GANGWAY_INTERP_EXEC_PATCHING_H_

#include "interp/exec/dispatch.h"

namespace gangway::interp {

// Resolves the instruction's symbolic reference, and becomes the real op.
void LinkAndRun(GW_HANDLER_PARAMETERS);
void RetranslateAndGoOn(GW_HANDLER_PARAMETERS);
// Stands at the start and at the loop heads of code that has been replaced.
void MoveToNewerCode(GW_HANDLER_PARAMETERS);

// Counts k down. Threads may lose each other's counts, which does no harm.
struct Count {
  GW_RUN {
    int32_t left = ReadShared(at.pc->k) - 1;
    Patch(at.pc->k, left);
    if (left < 0) [[unlikely]]
      return at.Leave(RetranslateAndGoOn);
    return at.Next();
  }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_PATCHING_H_
