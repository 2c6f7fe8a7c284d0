// The instructions by which code changes as it runs.
#ifndef GANGWAY_INTERP_EXEC_PATCHING_H_
#define GANGWAY_INTERP_EXEC_PATCHING_H_

#include "interp/exec/dispatch.h"

namespace gangway::interp {

void LinkAndRun(GW_HANDLER_PARAMETERS);
void RetranslateAndGoOn(GW_HANDLER_PARAMETERS);
void MoveToNewerCode(GW_HANDLER_PARAMETERS);

// Resolves the instruction's symbolic reference, and becomes the real op.
struct Link {
  GW_RUN { return LinkAndRun(pc, fp, thread); }
};

// Counts k down. Threads may lose each other's counts, which does no harm.
struct Count {
  GW_RUN {
    int32_t left = ReadShared(pc->k) - 1;
    Patch(pc->k, left);
    if (left < 0) [[unlikely]]
      return RetranslateAndGoOn(pc, fp, thread);
    return Then::Next(pc, fp, thread);
  }
};

// Stands at the start and at the loop heads of code that has been replaced.
struct Forward {
  GW_RUN { return MoveToNewerCode(pc, fp, thread); }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_PATCHING_H_
