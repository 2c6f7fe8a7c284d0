#ifndef GANGWAY_RUNTIME_API_USER_DATA_H_
#define GANGWAY_RUNTIME_API_USER_DATA_H_

#include <memory>

#include "runtime/include/gangway.h"

namespace gangway {

// A callback's data, destroyed with its last owner.
using UserData = std::shared_ptr<void>;

inline UserData TakeUserData(void* data, gw_destructor destroy) {
  return {data, [destroy](void* owned) {
            if (destroy != nullptr) destroy(owned);
          }};
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_USER_DATA_H_
