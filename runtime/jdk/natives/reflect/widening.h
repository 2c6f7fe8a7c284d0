// Converts the primitive values that reflection is given to the types that it needs.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_WIDENING_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_WIDENING_H_

#include "runtime/object/member.h"
#include "runtime/object/slot.h"

namespace gangway {

// Applies an identity or widening conversion (JLS 5.1.2) to the primitive type `to`. False if there
// is none.
inline bool Widen(BasicType from, BasicType to, Slot& value) {
  if (from == to) return true;
  if (!classfile::Widens(from, to)) return false;
  auto convert = [&](auto number) {
    if (to == BasicType::kLong) value = Slot::Of(static_cast<int64_t>(number));
    if (to == BasicType::kFloat) value = Slot::Of(static_cast<float>(number));
    if (to == BasicType::kDouble) value = Slot::Of(static_cast<double>(number));
  };
  if (from == BasicType::kFloat) {
    convert(value.As<float>());
  } else if (from == BasicType::kLong) {
    convert(value.As<int64_t>());
  } else {
    convert(value.As<int32_t>());
  }
  return true;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_WIDENING_H_
