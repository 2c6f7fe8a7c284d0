// Xbyak's assembler, with what Gangway's code has in common: its registers, labels that take no
// memory from malloc, and the uses of stubs.
//
// Machine code holds no address of one VM. It reaches everything through three registers:
//
//   r15   the JavaThread, and from there the metaspace and the roots
//   r14   the top of the current frame
//   r13   the heap's base
//
// rax, rdx, xmm14 and xmm15 never hold a value from one node to the next. A call passes the Method
// in rdx and returns its result in rax, and keeps no other register. An int has zeros in the upper
// half of its register. The C stack stays where it is, aligned for a call of C++.

#ifndef GANGWAY_JIT_X64_ASSEMBLER_H_
#define GANGWAY_JIT_X64_ASSEMBLER_H_

#include <xbyak/xbyak.h>

#include <array>

#include "gc/fast_paths.h"
#include "jit/code/machine_code.h"
#include "jit/ir/node.h"
#include "runtime/thread/thread_layout.h"

namespace gangway::jit {

inline constexpr Xbyak::Reg64 kThread(15);
inline constexpr Xbyak::Reg64 kFrameTop(14);
inline constexpr Xbyak::Reg64 kHeapBase(13);

constexpr Location LocationOf(Xbyak::Operand::Code code) { return static_cast<Location>(code); }

inline constexpr std::array<Location, kArgumentRegisters> kArgumentLocations = [] {
  using enum Xbyak::Operand::Code;
  return std::array{LocationOf(RSI), LocationOf(RCX), LocationOf(RDI), LocationOf(R8),
                    LocationOf(R9),  LocationOf(R10), LocationOf(R11), LocationOf(RBX)};
}();
// By Location: the registers that can hold values, and those of them that C++ keeps.
inline constexpr uint32_t kGeneralRegisters = 0b0001'1111'1110'1010;
inline constexpr uint32_t kFloatingRegisters = 0x3fffU << NumberOf(Location::kFirstFloating);
inline constexpr uint32_t kKeptByC = 0b0001'0000'0010'1000;

// The processor's conditions, by their encoding. Flipping the low bit negates one.
enum class Flags : uint8_t {
  kOverflow,
  kNoOverflow,
  kBelow,
  kNotBelow,
  kEqual,
  kNotEqual,
  kNotAbove,
  kAbove,
  kSign,
  kNoSign,
  kParity,
  kNoParity,
  kLess,
  kNotLess,
  kNotGreater,
  kGreater,
};
constexpr Flags operator!(Flags flags) {
  return static_cast<Flags>(static_cast<uint8_t>(flags) ^ 1);
}

struct Label {
  bool is_bound() const { return position >= 0; }

  int32_t position = -1;
  // The end of the last distance that awaits it. That holds the end of the one before.
  int32_t last_use = 0;
};

// The base has a destructor, but it has nothing to free: the buffer is the zone's, and none of
// Xbyak's own labels is made. So a compilation may give up while one exists.
class Assembler : public Xbyak::CodeGenerator {
 public:
  Assembler(Zone& zone, const JavaThread& thread);
  ~Assembler() override;

 protected:
  using Type = jit::Type;  // The base has one too.

  static constexpr size_t kLongestSequence = 512;

  int32_t position() const { return static_cast<int32_t>(getSize()); }
  // Call it at least once for each kLongestSequence of code.
  void MakeRoom(size_t bytes = kLongestSequence);
  MachineCode Finish();

  void Bind(Label& label);
  void Jump(Label& label);
  void JumpIf(Flags flags, Label& label);
  // Four bytes with the distance from their end to the label.
  void DistanceTo(Label& label);
  // A short jump forward, to where EndSkip is called with its result.
  int32_t SkipIf(Flags flags);
  int32_t Skip();
  void EndSkip(int32_t skip);
  void MoveIf(Flags flags, const Xbyak::Reg& to, const Xbyak::Reg& from);
  void Align(int32_t bytes);

  void CallStub(Stub stub);
  void JumpToStub(Stub stub);
  void LoadAddressOfStub(const Xbyak::Reg64& to, Stub stub);
  // The no-op that follows a call. Its distance is left zero.
  void MarkSite();

  // From a handler into machine code, and back. The second leaves the arguments of a handler set,
  // but for the first.
  void EnterMachineCode();
  void LeaveMachineCode();

  // Between a compact reference and an address. They may change rdx, but not as `reg`.
  void Expand(const Xbyak::Reg64& reg);
  void Compact(const Xbyak::Reg64& reg);
  void CompactNonNull(const Xbyak::Reg64& reg);
  Xbyak::RegExp InObject(const Xbyak::Reg64& object, int32_t offset = 0) const {
    return kHeapBase + object * (1 << barriers_.field_shift) + offset;
  }
  // References have 32 bits unless they have a colour.
  bool has_wide_references() const { return barriers_.colour_bits != 0; }

  Xbyak::Address InThread(int32_t offset) { return ptr[kThread + offset]; }
  static Xbyak::Reg64 General(Location location) { return Xbyak::Reg64(NumberOf(location)); }
  static Xbyak::Xmm Floating(Location location) {
    return Xbyak::Xmm(NumberOf(location) - NumberOf(Location::kFirstFloating));
  }

  Zone& zone_;
  const ThreadLayout layout_;
  const gc::FastPaths barriers_;

 private:
  void DistanceToStub(Stub stub);

  List<MachineCode::StubUse> stub_uses_;
};

// Where machine code finds the parts of metadata.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
inline constexpr int32_t kShapeInObject = gc::header::kShapeShift / 8;
inline constexpr int32_t kAccessInClass = offsetof(Class, access);
inline constexpr int32_t kDepthInClass = offsetof(Class, depth);
inline constexpr int32_t kDisplayInClass = offsetof(Class, display);
inline constexpr int32_t kComponentInClass = offsetof(Class, component);
inline constexpr int32_t kItableInClass = offsetof(Class, itable);
inline constexpr int32_t kMirrorInClass = offsetof(Class, mirror);
inline constexpr int32_t kEntryCellInMethod = offsetof(Method, entry_cell);
inline constexpr int32_t kEntryOfInterpreted =
    Metaspace::kUniverseOffset + offsetof(Universe, entry_of_interpreted);
#pragma GCC diagnostic pop
// A RelSpan is a Rel, which is a distance from itself, and then a count.
inline constexpr int32_t kSizeInRelSpan = sizeof(Rel<ItableEntry>);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_X64_ASSEMBLER_H_
