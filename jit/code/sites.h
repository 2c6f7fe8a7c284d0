// The records that follow a method's machine code, and describe each place at which it calls out.
// They hold no address. Most of their numbers are small, and so are in LEB128.
//
// Each call is followed by a no-op that holds the distance from there to its record:
//
//   | kind | detail | own offset | subject | place | references | other values | state |
//
// The two lists give the locations of the values that are live across the call. The state gives,
// for each method from the innermost out, the value of each live register of the interpreter. A
// place is a record of its own, shared by sites:
//
//   | code | offset of the instruction | bci | mirror register | the caller's place, or 0 |

#ifndef GANGWAY_JIT_CODE_SITES_H_
#define GANGWAY_JIT_CODE_SITES_H_

#include <cstdint>
#include <cstring>

#include "jit/code/frames.h"
#include "jit/ir/node.h"
#include "runtime/object/metaspace.h"

namespace gangway::jit {

enum class SiteKind : uint8_t {
  kEntry,  // The call by which the interpreter has entered machine code. It has no frame.
  kCall,
  kVirtualCall,  // Its subject is the resolved method, or 0 if that is computed.
  kExit,
  // The rest are slow paths, which keep the registers.
  kDeclinedLeaf,  // Its subject is the method.
  kPoll,
  kNew,  // The subject of these three is the class.
  kNewArray,
  kNewMultiArray,
  kMonitorEnter,
  kMonitorExit,
  kThrow,
};

// It comes first among the records.
struct CodeHeader {
  MetaOffset installed;  // Of its InstalledCode.
  MetaOffset method;
  uint16_t frame_slots;
  // How far above its base the stack may be used, by a bridge or after an exit.
  uint16_t needed_slots;
};

// The no-op has three bytes before its distance.
inline constexpr int kSiteDistanceOffset = 3;

// How a value of a state is written: its register's number, and then a tag in the low two bits of a
// location. A constant's bits follow its tag.
enum StateTag : uint8_t { kPrimitiveTag, kReferenceTag, kConstantTag };
inline constexpr uint8_t kHasHandlerBit = 0x80;

class RecordReader {
 public:
  explicit RecordReader(const uint8_t* bytes) : bytes_(bytes) {}

  uint64_t Take() {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      const uint64_t byte = *bytes_++;
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }
  uint32_t Take32() { return static_cast<uint32_t>(Take()); }

  template <typename Visitor>
  void TakeLocations(Visitor visit) {
    for (uint64_t count = Take(); count != 0; --count) visit(static_cast<Location>(Take()));
  }

 private:
  const uint8_t* bytes_;
};

// An instruction of the interpreter's, in the method that was compiled or in an inlined one.
struct Place {
  Place(const uint8_t* records, uint32_t record) {
    RecordReader reader(records + record);
    code = reader.Take32();
    offset = reader.Take32();
    bci = reader.Take32();
    mirror_register = interp::RegAt(static_cast<int>(reader.Take()));
    caller = reader.Take32();
  }

  MetaOffset code;
  uint32_t offset;
  uint32_t bci;
  interp::Reg mirror_register;
  uint32_t caller;
};

struct Site {
  // Null for the stub that stands in for a return address.
  static const uint8_t* RecordAt(const uint8_t* return_address) {
    int32_t distance = 0;
    std::memcpy(&distance, return_address + kSiteDistanceOffset, sizeof(distance));
    return distance != 0 ? return_address + distance : nullptr;
  }

  explicit Site(const uint8_t* record)
      : kind(static_cast<SiteKind>(record[0] & ~kHasHandlerBit)),
        has_handler((record[0] & kHasHandlerBit) != 0),
        detail(record[1]),
        rest(record + 2),
        records(record - rest.Take()),
        subject(rest.Take32()),
        place(rest.Take32()) {}

  const CodeHeader& header() const { return *reinterpret_cast<const CodeHeader*>(records); }
  bool is_plain_call() const { return kind == SiteKind::kCall || kind == SiteKind::kVirtualCall; }
  // The detail of an exit, of a call, and of an allocation.
  Reason reason() const { return static_cast<Reason>(detail); }
  Type result() const { return static_cast<Type>(detail); }
  bool needs_young_object() const { return detail != 0; }

  // Calls `visit(place)` from the innermost on, until that gives false.
  template <typename Visitor>
  bool ForEachPlace(Visitor visit) const {
    for (uint32_t record = place; record != 0;) {
      const Place each(records, record);
      if (!visit(each)) return false;
      record = each.caller;
    }
    return true;
  }

  SiteKind kind;
  bool has_handler;  // One of its methods has a handler there.
  uint8_t detail;
  RecordReader rest;  // At the list of references.
  const uint8_t* records;
  MetaOffset subject;
  uint32_t place;
};

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_CODE_SITES_H_
