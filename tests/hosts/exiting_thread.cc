// A host thread that ends with pthread_exit must run its destructors. It does not if libunwind's
// functions take the place of the compiler's.
#include <gangway.h>
#include <pthread.h>

#include <cstdio>
#include <memory>

namespace {

void* ExitEarly(void* /*unused*/) {
  const std::shared_ptr<void> farewell(nullptr, [](void*) { std::puts("destructor ran"); });
  pthread_exit(nullptr);
}

}  // namespace

int main() {
  gw_config_free(gw_config_new());
  pthread_t thread;
  return pthread_create(&thread, nullptr, ExitEarly, nullptr) != 0 ||
         pthread_join(thread, nullptr) != 0;
}
