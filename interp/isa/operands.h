// The kinds of operand that an instruction can have. op_list.h says which of them each op has.
//
// An operand is either a register, which is a slot of the frame, or an immediate, which is a value
// stored in the instruction itself. Immediates share their bytes, so each is reached only through a
// key of its own, such as kFieldOffset, which fixes its C++ type and its place. A handler that uses
// a key which its op does not declare fails to compile, and the translator asserts the same rule.
#ifndef GANGWAY_INTERP_ISA_OPERANDS_H_
#define GANGWAY_INTERP_ISA_OPERANDS_H_

#include <cstddef>
#include <cstdint>

#include "runtime/jdk/natives/registry.h"
#include "runtime/jdk/threads/lock_counting.h"

namespace gangway::interp {

// A register, given as its slot's distance from the frame pointer. instruction.h draws a frame.
enum class Reg : int16_t {};

// Stands for no register. Slot 0 belongs to the frame's header, so it is never read or written as
// an operand.
inline constexpr Reg kNoReg{0};

constexpr int SlotNumber(Reg reg) { return static_cast<int>(reg); }
constexpr Reg RegAt(int slot_number) { return static_cast<Reg>(slot_number); }
constexpr Reg operator+(Reg reg, int slots) { return RegAt(SlotNumber(reg) + slots); }
constexpr Reg operator-(Reg reg, int slots) { return RegAt(SlotNumber(reg) - slots); }
constexpr int operator-(Reg end, Reg begin) { return SlotNumber(end) - SlotNumber(begin); }
constexpr Reg& operator++(Reg& reg) { return reg = reg + 1; }
constexpr Slot* operator+(Slot* fp, Reg reg) { return fp + SlotNumber(reg); }
constexpr Slot& SlotAt(Slot* fp, Reg reg) { return *(fp + reg); }

// What an instruction takes a register to hold. Every value fills one slot, and a 32-bit value is
// read from the slot's lower half.
enum class ValueType : uint8_t {
  kInt,  // Also a boolean, byte, char or short, which is widened as it is loaded.
  kLong,
  kFloat,
  kDouble,
  kRef,
  kIntOrFloat,
  kLongOrDouble,
  kPrimitive,
  // A primitive or a reference. A register that is read as kAny has the type of the result.
  kAny,
};

// How an instruction uses one of its three register operands.
struct RegisterUse {
  enum Role : uint8_t {
    kUnused,
    kResult,    // The register is written. Only the first operand can be the result.
    kInput,     // The register is read.
    kPosition,  // The operand marks a place in the frame, such as the start of a call's arguments.
    kReceiver,  // It marks the start of a call's arguments, and the first of them is read.
  };

  constexpr bool is_read() const { return role == kInput || role == kReceiver; }

  Role role = kUnused;
  ValueType type = ValueType::kAny;
};

// The words with which op_list.h declares register operands.
constexpr RegisterUse Out(ValueType type) { return {RegisterUse::kResult, type}; }
constexpr RegisterUse In(ValueType type) { return {RegisterUse::kInput, type}; }
inline constexpr RegisterUse kNoResult;
inline constexpr RegisterUse kPosition{RegisterUse::kPosition};
inline constexpr RegisterUse kReceiver{RegisterUse::kReceiver, ValueType::kRef};

// A distance in bytes from the instruction that holds it. It leads to another instruction, or to
// something else in the same metaspace.
enum class Distance : int32_t {};

// What a virtual or interface call has found for one class of receiver. It is one word, so that
// threads can read and replace it atomically.
struct alignas(8) InlineCache {
  bool is_empty() const { return receiver == 0; }

  gc::ShapeId receiver;
  Distance code;  // From the call to the code of the method that this receiver selects.
};

// Each row gives an immediate's name, its type and its offset within the instruction. Bytes 12 and
// 13 are also register operand c, so an op that has three registers leaves them alone.
// clang-format off
#define GW_IMMEDIATES(V)                                                                           \
  /* The bits of an int or a float, and of a long or a double. */                                  \
  V(Constant32, int32_t, 12)                                                                       \
  V(Constant64, uint64_t, 16)                                                                      \
  /* Where a branch goes if it is taken, and where a switch goes if no case matches. */            \
  V(Target, Distance, 16)                                                                          \
  V(FirstKey, int32_t, 12)                                                                         \
  V(CaseCount, uint32_t, 20)                                                                       \
                                                                                                   \
  /* In bytes, within an object or, for a static field, within its class's mirror. */              \
  V(FieldOffset, uint32_t, 12)                                                                     \
  /* The root through which a moving object is found. */                                           \
  V(Root, gc::RootId, 16)                                                                          \
  /* The class to test for or to allocate, its Class::depth, and the size of an instance. */       \
  V(ClassId, gc::ShapeId, 12)                                                                      \
  V(ClassDepth, uint32_t, 20)                                                                      \
  V(ObjectSize, uint32_t, 20)                                                                      \
  V(MultiArrayClass, gc::ShapeId, 20)                                                              \
  /* What the guard of an inlined call expects: a class, or a method at an index of the vtable. */ \
  V(ExpectedClass, gc::ShapeId, 12)                                                                \
  V(ExpectedMethod, MetaOffset, 12)                                                                \
  V(VtableIndex, uint32_t, 20)                                                                     \
                                                                                                   \
  /* The method that a call has resolved to, and then the various things that a call may run. */   \
  V(Callee, MetaOffset, 24)                                                                        \
  V(CalleeCode, MetaOffset, 16)                                                                    \
  V(LeafFunction, LeafFunction, 16)                                                                \
  V(NativeFunction, NativeFunction, 16)                                                            \
  V(NativeData, MetaOffset, 24)                                                                    \
  /* The root of an extra last argument, which the library supplied as it linked the call. */      \
  V(Appendix, gc::RootId, 24)                                                                      \
  /* The state of a virtual or interface call; see inline_cache.h. */                              \
  V(InlineCache, InlineCache, 16)                                                                  \
  V(CacheMisses, uint16_t, 14)                                                                     \
  V(CacheTable, Distance, 28)                                                                      \
                                                                                                   \
  /* How many more times the instruction may run before its method is translated again. */         \
  V(Countdown, int32_t, 12)                                                                        \
  /* The profile: how often a Heat has run, and at which count it next tells the upper tier. */    \
  V(HeatCount, uint32_t, 12)                                                                       \
  V(NextReport, uint32_t, 16)                                                                      \
  /* How often a branch has jumped and how often not, up to the most that these hold. */           \
  V(TakenCount, uint16_t, 20)                                                                      \
  V(PassedCount, uint16_t, 22)                                                                     \
  V(HoldEffect, HoldEffect, 12)
// clang-format on

enum class ImmediateId : uint8_t {
#define GW_ENUMERATOR(name, ...) k##name,
  GW_IMMEDIATES(GW_ENUMERATOR)
#undef GW_ENUMERATOR
};

// The type of an immediate's key.
template <ImmediateId kId, typename T, size_t kByteOffset>
struct Immediate {
  using Type = T;
  static constexpr size_t kOffset = kByteOffset;
  static constexpr size_t kEnd = kOffset + sizeof(T);
  // Its bit in a set of immediates.
  static constexpr uint32_t kBit = uint32_t{1} << static_cast<int>(kId);

  static_assert(kOffset % alignof(T) == 0, "it must be possible to patch it atomically");
};

#define GW_KEY(name, type, offset) \
  inline constexpr Immediate<ImmediateId::k##name, type, offset> k##name;
GW_IMMEDIATES(GW_KEY)
#undef GW_KEY

// Calls `visit` with the key of every immediate.
template <typename Visitor>
constexpr void ForEachImmediate(Visitor visit) {
#define GW_VISIT(name, ...) visit(k##name);
  GW_IMMEDIATES(GW_VISIT)
#undef GW_VISIT
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_ISA_OPERANDS_H_
