// Ownership of the `data` pointer that a host passes with each callback.
#ifndef GANGWAY_RUNTIME_API_USER_DATA_H_
#define GANGWAY_RUNTIME_API_USER_DATA_H_

#include <memory>

#include "runtime/include/gangway.h"

namespace gangway {

// The host's destructor runs when the last copy goes.
using UserData = std::shared_ptr<void>;

inline UserData TakeUserData(void* data, gw_destructor destroy) {
  return {data, [destroy](void* owned) {
            if (destroy != nullptr) destroy(owned);
          }};
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_USER_DATA_H_
