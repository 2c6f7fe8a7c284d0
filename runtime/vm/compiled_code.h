// What the runtime must tell whoever keeps machine code for a VM's methods. That part is made when
// the first method gets hot, so Vm::FindPart gives null before then, and always under -Xint.

#ifndef GANGWAY_RUNTIME_VM_COMPILED_CODE_H_
#define GANGWAY_RUNTIME_VM_COMPILED_CODE_H_

#include "runtime/vm/vm.h"

namespace gangway {

class JavaThread;
struct LoaderData;
struct Method;

class CompiledCode : public VmPart {
 public:
  static constexpr PartId kId = PartId::kCompiledCode;

  // A class that is being defined overrides a method for which Method::is_assumed_final is set.
  // This returns once no code that relies on that can run any more. It may reach a safepoint.
  virtual void OnOverridden(JavaThread& thread, Method& method) = 0;

  // The loader's metadata is about to be freed. The caller holds Vm::metadata_mutex().
  virtual void OnUnloading(const LoaderData& loader) = 0;

  // Has each of the calling thread's compiled frames go on in the interpreter. It reaches no
  // safepoint.
  virtual void InterpretFrames(JavaThread& thread) = 0;

  // Returns once no method is waiting to be compiled, or the thread is terminated. It may reach a
  // safepoint.
  virtual void FinishCompiling(JavaThread& thread) = 0;

  // For a VM that is about to run out of memory: frees all code that is not running, and the
  // compiler's working memory. It may reach a safepoint.
  virtual void GiveBackMemory(JavaThread& thread) = 0;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_COMPILED_CODE_H_
