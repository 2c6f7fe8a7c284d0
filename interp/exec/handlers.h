// The tables of handlers. Each collector has its own, since its barriers are compiled into them.
#ifndef GANGWAY_INTERP_EXEC_HANDLERS_H_
#define GANGWAY_INTERP_EXEC_HANDLERS_H_

#include "interp/isa/superinstructions.h"
#include "interp/translate/translator.h"

namespace gangway::interp {

const HandlerTable& HandlersFor(gc::Collector collector);

// The method's code, which is made first if need be. That may reach a safepoint, and gives null
// after throwing.
inline const Code* CodeOf(JavaThread& thread, Method& method) {
  thread.AssertSafepointAllowed();
  const Code* code = method.code;
  return code != nullptr ? code : TranslateFirst(thread, method, HandlersFor(thread.collector));
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_HANDLERS_H_
