// What one compilation knows of its VM, and of the processor.

#ifndef GANGWAY_JIT_IR_JOB_H_
#define GANGWAY_JIT_IR_JOB_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <utility>

#include "gc/fast_paths.h"
#include "jit/ir/node.h"
#include "runtime/options/options.h"
#include "runtime/thread/java_thread.h"

namespace gangway::jit {

// The guesses that have failed in a method's machine code, so that the next compilation avoids
// them. It is a small set of hashes, and a collision only gives up a guess that would have held.
class FailedGuesses {
 public:
  void Add(uint32_t code, uint32_t offset, Reason reason) {
    const uint32_t bit = BitOf(code, offset, reason);
    words_[bit / 64].fetch_or(uint64_t{1} << bit % 64, std::memory_order_relaxed);
  }
  bool Contains(uint32_t code, uint32_t offset, Reason reason) const {
    const uint32_t bit = BitOf(code, offset, reason);
    return (words_[bit / 64].load(std::memory_order_relaxed) >> bit % 64 & 1) != 0;
  }

 private:
  static uint32_t BitOf(uint32_t code, uint32_t offset, Reason reason) {
    return ((code + offset) * 16 + static_cast<uint32_t>(reason)) * 0x9e3779b1U >> 24;
  }

  std::array<std::atomic<uint64_t>, 4> words_{};
};

struct Job {
  // Runs `action` while the thread may touch the heap. The action must not use the zone.
  template <typename Action>
  auto WithHeap(Action action) const {
    thread.EndBlocking();
    auto result = action();
    thread.BeginBlocking();
    return result;
  }

  bool MayGuess(const State& state, Reason reason) const {
    return MayGuess(*state.code, state.offset, reason);
  }
  bool MayGuess(const interp::Code& code, uint32_t offset, Reason reason) const {
    return options.Runs(Pass::kSpeculate) &&
           !failed_guesses.Contains(thread.OffsetOf(&code), offset, reason);
  }
  bool Supports(MachineOp op) const { return (machine_ops >> static_cast<int>(op) & 1) != 0; }

  // It counts as stopped while it compiles, so that no pause waits for the compiler.
  JavaThread& thread;
  const CompilerOptions& options;
  const gc::FastPaths& barriers;
  const FailedGuesses& failed_guesses;
  uint32_t machine_ops;  // A bit for each that the processor has.
};

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_IR_JOB_H_
