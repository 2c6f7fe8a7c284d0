#include "runtime/jdk/intrinsics/operations.h"

#include <string_view>
#include <utility>

#include "runtime/classfile/descriptor.h"
#include "runtime/jdk/bindings/access.h"

namespace gangway {
namespace {

using enum LibraryOperation;

constexpr std::pair<jdk::AnyMethodBinding, LibraryOperation> kOperations[] = {
    {jdk::kMathAbsOfInt, kAbsolute},
    {jdk::kMathAbsOfLong, kAbsolute},
    {jdk::kMathAbsOfFloat, kAbsolute},
    {jdk::kMathAbsOfDouble, kAbsolute},
    {jdk::kMathAddExactOfInts, kAddExact},
    {jdk::kMathAddExactOfLongs, kAddExact},
    {jdk::kMathSubtractExactOfInts, kSubtractExact},
    {jdk::kMathSubtractExactOfLongs, kSubtractExact},
    {jdk::kMathMultiplyExactOfInts, kMultiplyExact},
    {jdk::kMathMultiplyExactOfLongs, kMultiplyExact},
    {jdk::kMathFloorDivOfInts, kOwnBytecode},
    {jdk::kMathFloorDivOfLongs, kOwnBytecode},
    {jdk::kMathFloorModOfInts, kOwnBytecode},
    {jdk::kMathFloorModOfLongs, kOwnBytecode},
    {jdk::kMathMinOfFloats, kOwnBytecode},
    {jdk::kMathMinOfDoubles, kOwnBytecode},
    {jdk::kMathMaxOfFloats, kOwnBytecode},
    {jdk::kMathMaxOfDoubles, kOwnBytecode},
    {jdk::kMathFloor, kFloor},
    {jdk::kMathCeil, kCeiling},
    {jdk::kMathRint, kNearest},
    {jdk::kMathMultiplyHigh, kMultiplyHigh},
    {jdk::kIntegerBitCount, kBitCount},
    {jdk::kIntegerLeadingZeros, kLeadingZeros},
    {jdk::kIntegerTrailingZeros, kTrailingZeros},
    {jdk::kIntegerReverseBytes, kReverseBytes},
    {jdk::kIntegerRotateLeft, kRotateLeft},
    {jdk::kLongBitCount, kBitCount},
    {jdk::kLongLeadingZeros, kLeadingZeros},
    {jdk::kLongTrailingZeros, kTrailingZeros},
    {jdk::kLongReverseBytes, kReverseBytes},
    {jdk::kLongRotateLeft, kRotateLeft},
    {jdk::kFloatToBits, kOwnBytecode},
    {jdk::kFloatOrdering, kOwnBytecode},
    {jdk::kDoubleToBits, kOwnBytecode},
    {jdk::kDoubleOrdering, kOwnBytecode},
    {jdk::kObjectGetClass, kGetClass},
    {jdk::kThreadCurrent, kCurrentThread},
    {jdk::kStringBuilderCharAt, kBuilderCharAt},
    {jdk::kAbstractBuilderCharAt, kBuilderCharAt},
    {jdk::kStringBuilderAppendOneChar, kBuilderAppendChar},
    {jdk::kAbstractBuilderAppendOneChar, kBuilderAppendChar},
    {jdk::kStringLength, kStringLength},
    {jdk::kStringCharAt, kStringCharAt},
    {jdk::kStringCachedHashCode, kStringHashCode},
    {jdk::kStringHasSameChars, kStringEquals},
};

bool IsOfBootLoader(const Member& member) {
  return member.holder->loader->kind == LoaderData::Kind::kBoot;
}

// `after_place` is the character of the descriptor that follows the base and the offset.
std::optional<UnsafeAccess> CheckedAccessOf(const Method& method, char after_place) {
  const std::string_view name = method.name();
  const bool is_get = after_place == ')';
  const bool is_put = name.starts_with("put") && !name.starts_with("putOrdered");
  if ((!is_get && !is_put) || name.ends_with("Volatile")) return {};
  const BasicType type = is_get ? method.type : classfile::TypeOf(after_place);
  if (type == BasicType::kReference || type == BasicType::kBoolean) return {};
  return UnsafeAccess{is_get ? UnsafeAccess::kGet : UnsafeAccess::kPut, type, true};
}

}  // namespace

LibraryOperation OperationOf(const Method& method) {
  // All of them are in java.lang itself, which rules out most methods at once.
  if (!IsOfBootLoader(method) ||
      method.holder->package != method.holder->Sibling(method.holder->display[0]).package)
    return kNone;
  if (method.leaf != 0 && method.argument_slots == 1 && Is(*method.holder, jdk::kCharacter))
    return method.type == BasicType::kBoolean ? kAsciiTest : kAsciiCase;
  for (const auto& [binding, operation] : kOperations) {
    if (Is(method, binding)) return operation;
  }
  return kNone;
}

std::optional<UnsafeAccess> UnsafeAccessOf(const Method& method) {
  constexpr std::string_view kPlace = "(Ljava/lang/Object;J";
  const std::string_view name = method.name();
  const std::string_view descriptor = method.descriptor();
  if (method.leaf == 0 || !descriptor.starts_with(kPlace)) return {};
  // Only the checked class has leaves. The real one's methods call those of the internal class.
  if (Is(*method.holder, jdk::kSunUnsafe))
    return CheckedAccessOf(method, descriptor[kPlace.size()]);
  if (!Is(*method.holder, jdk::kInternalUnsafe)) return {};
  if (name.starts_with("get") && descriptor[kPlace.size()] == ')')
    return UnsafeAccess{UnsafeAccess::kGet, method.type};
  const BasicType type = classfile::TypeOf(descriptor[kPlace.size()]);
  // Some take one more argument, which is an order of bytes.
  if (name.starts_with("put") && !descriptor.ends_with("Z)V"))
    return UnsafeAccess{
        name.ends_with("Volatile") ? UnsafeAccess::kPutVolatile : UnsafeAccess::kPut, type};
  if (type != BasicType::kInt && type != BasicType::kLong) return {};
  if (name.starts_with("compareAndSet") || name.starts_with("weakCompareAndSet"))
    return UnsafeAccess{UnsafeAccess::kCompareAndSet, type};
  if (name.starts_with("getAndAdd")) return UnsafeAccess{UnsafeAccess::kGetAndAdd, type};
  return {};
}

bool LeavesHeapAlone(const Method& method) {
  if (method.leaf == 0 || method.type == BasicType::kVoid) return false;
  // A leaf that declines runs the method's bytecode, so this must hold of that too.
  const Class& holder = *method.holder;
  const std::string_view descriptor = method.descriptor();
  const bool takes_arrays = descriptor.find('[') < descriptor.find(')');
  return !takes_arrays &&
         (Is(holder, jdk::kMath) || Is(holder, jdk::kCharacter) || Is(holder, jdk::kString) ||
          Is(holder, jdk::kInteger) || Is(holder, jdk::kLong));
}

bool IsStable(const Field& field) {
  const Class& holder = *field.holder;
  if (!field.Is(classfile::kAccFinal) || holder.super == nullptr) return false;
  const bool is_box =
      holder.Is(classfile::kAccFinal) && IsOfBootLoader(field) && Is(*holder.super, jdk::kNumber);
  return is_box || holder.Has(Class::kHidden) || Is(holder, jdk::kString) ||
         Is(*holder.super, jdk::kRecord);
}

}  // namespace gangway
