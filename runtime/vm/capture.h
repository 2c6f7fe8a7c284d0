// What is gathered as a VM is saved for a template (runtime/jdk/templates/vm_template.h), apart
// from its heap and its metaspace. Whoever keeps other state adds steps that make it again in a
// tenant, or says why that cannot be done.
#ifndef GANGWAY_RUNTIME_VM_CAPTURE_H_
#define GANGWAY_RUNTIME_VM_CAPTURE_H_

#include <functional>
#include <string>
#include <vector>

namespace gangway {

class JavaThread;

struct Capture {
  // It runs on the main thread of each tenant, perhaps of many at once, and long after the saved VM
  // has been freed. So it holds nothing of that VM's, and names metadata by its offset. It gives
  // false for lack of memory, or with an exception pending.
  using Step = std::function<bool(JavaThread& tenant)>;

  // Each is worded to follow "The VM has": "the open file /etc/hosts".
  std::vector<std::string> obstacles;
  bool lacks_memory = false;
  // These come first, and must run no Java.
  std::vector<Step> restoring_steps;
  // These may, and may start threads.
  std::vector<Step> starting_steps;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_CAPTURE_H_
