// What the compiler keeps about hot methods and their code. Both kinds of record lie in the
// metaspace, where machine code can name them by offset.

#ifndef GANGWAY_JIT_TIER_RECORDS_H_
#define GANGWAY_JIT_TIER_RECORDS_H_

#include <atomic>
#include <cstdint>
#include <span>

#include "jit/ir/job.h"

namespace gangway::jit {

// It is made when the method first gets hot, and lasts as long as its class.
struct MethodRecord {
  // Null if the method has none.
  static MethodRecord* Of(const JavaThread& thread, const Method& method) {
    const uint32_t cell = method.entry_cell.load(std::memory_order_acquire);
    if (cell == 0) return nullptr;
    return &thread.Metadata<MethodRecord>(thread.OffsetOf(&thread.universe().entry_of_interpreted) +
                                          cell);
  }

  // The address that calls go to. It comes first, since Method::entry_cell leads here.
  std::atomic<uintptr_t> entry{0};
  FailedGuesses failed_guesses;
  // How often its code has been thrown away, or could not be made. Each time, it must be hotter
  // before the next try, and in the end it is left to the interpreter.
  std::atomic<uint32_t> setbacks{0};
  // For a method with a leaf, how often machine code has called it by way of the interpreter.
  std::atomic<uint32_t> leaf_calls{0};
  int32_t stress_countdown = 0;
};

// One compilation's code. The offsets of the methods that it assumes to be final follow it.
struct InstalledCode {
  static size_t BytesFor(size_t assumptions) {
    return sizeof(InstalledCode) + assumptions * sizeof(MetaOffset);
  }
  std::span<MetaOffset> assumed_final() {
    return {reinterpret_cast<MetaOffset*>(this + 1), assumption_count};
  }

  MetaOffset next = 0;  // In the list of all code.
  MetaOffset method = 0;
  MetaOffset heat = 0;  // The instruction at which the interpreter enters it, or 0.
  uint32_t bytes = 0;
  const uint8_t* start = nullptr;
  interp::Handler handler = nullptr;  // Where the interpreter enters it.
  uint32_t assumption_count = 0;
  // How many more guesses may fail before it is compiled again.
  std::atomic<int32_t> exits_left{0};
  // Nothing enters it any more, and it is freed once no frame is in it.
  bool is_retired = false;
  // Its frames must not go on either.
  std::atomic<bool> is_invalid{false};
  // A virtual thread has put one of its frames in the heap. No stack walk finds those, so the code
  // stays until its class is unloaded.
  std::atomic<bool> was_saved{false};
  bool is_on_a_stack = false;
  // Other VMs may be running it, since it is in a template. It is never freed.
  bool is_shared = false;
};

// A method to compile, and where its code is to be entered.
struct Request {
  friend bool operator==(const Request&, const Request&) = default;

  Method* method;
  const interp::Instruction* heat;  // Null for code that only calls the method's leaf.
};

// The Heat instruction at the start of a first translation.
inline const interp::Instruction* EntryHeatOf(const interp::Code& code) {
  return code.At(std::ranges::find(code.sites, Op::kHeat, [](const interp::Site& site) {
                   return site.op.load();
                 })->offset);
}

inline const interp::Code& FirstCodeOf(const Method& method) {
  const interp::Code* code = method.code;
  while (code->previous != nullptr) code = code->previous;
  return *code;
}

inline bool IsOfLoop(const Request& request) {
  return request.heat != nullptr && request.heat != EntryHeatOf(FirstCodeOf(*request.method));
}

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_TIER_RECORDS_H_
