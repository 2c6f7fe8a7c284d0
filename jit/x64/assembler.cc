#include "jit/x64/assembler.h"

#include <bit>
#include <cstring>

#include "gc/select/access.h"

namespace gangway::jit {
namespace {

constexpr size_t kFirstBufferBytes = 8192;

}  // namespace

Assembler::Assembler(Zone& zone, const JavaThread& thread)
    : CodeGenerator(kFirstBufferBytes, zone.Allocate(kFirstBufferBytes)),
      zone_(zone),
      layout_(thread),
      barriers_(gc::WithPolicy(thread.collector, []<typename P>(P) { return P::kFastPaths; })) {
  // Xbyak has a few tables of its own, which are not in the zone.
  zone.SetCleanUp(
      [](void* base) { static_cast<CodeGenerator*>(base)->CodeGenerator::~CodeGenerator(); },
      static_cast<CodeGenerator*>(this));
}

Assembler::~Assembler() { zone_.SetCleanUp(nullptr, nullptr); }

void Assembler::MakeRoom(size_t bytes) {
  GW_CHECK(Xbyak::GetError() == 0);
  if (size_ + bytes <= maxSize_) return;
  maxSize_ = 2 * maxSize_ + bytes;
  top_ = static_cast<uint8_t*>(std::memcpy(zone_.Allocate(maxSize_), top_, size_));
}

MachineCode Assembler::Finish() {
  GW_CHECK(Xbyak::GetError() == 0);
  return {.bytes = {top_, size_}, .stub_uses = stub_uses_};
}

void Assembler::Bind(Label& label) {
  label.position = position();
  for (int32_t end = std::exchange(label.last_use, 0); end != 0;) {
    int32_t earlier = 0;
    std::memcpy(&earlier, top_ + end - 4, 4);
    rewrite(end - 4, label.position - end, 4);
    end = earlier;
  }
}

void Assembler::DistanceTo(Label& label) {
  const int32_t end = position() + 4;
  dd(label.is_bound() ? label.position - end : std::exchange(label.last_use, end));
}

void Assembler::Jump(Label& label) {
  const int32_t distance = label.position - (position() + 2);
  const bool is_short = label.is_bound() && distance >= INT8_MIN;
  db(is_short ? 0xeb : 0xe9);
  is_short ? db(distance) : DistanceTo(label);
}

void Assembler::JumpIf(Flags flags, Label& label) {
  if (const int32_t distance = label.position - (position() + 2);
      label.is_bound() && distance >= INT8_MIN) {
    db(0x70 | static_cast<int>(flags));
    return db(distance);
  }
  db(0x0f);
  db(0x80 | static_cast<int>(flags));
  DistanceTo(label);
}

int32_t Assembler::SkipIf(Flags flags) {
  db(0x70 | static_cast<int>(flags));
  db(0);
  return position();
}

int32_t Assembler::Skip() {
  db(0xeb);
  db(0);
  return position();
}

void Assembler::EndSkip(int32_t skip) {
  GW_CHECK(position() - skip <= INT8_MAX);
  rewrite(skip - 1, position() - skip, 1);
}

void Assembler::MoveIf(Flags flags, const Xbyak::Reg& to, const Xbyak::Reg& from) {
  // The condition is in the low bits of the byte before the last.
  cmovo(to, from);
  top_[size_ - 2] |= static_cast<uint8_t>(flags);
}

void Assembler::Align(int32_t bytes) { nop(-position() & (bytes - 1)); }

void Assembler::DistanceToStub(Stub stub) {
  stub_uses_.Add(zone_, {static_cast<uint32_t>(position()), stub});
  dd(0);
}

void Assembler::CallStub(Stub stub) {
  db(0xe8);
  DistanceToStub(stub);
}

void Assembler::JumpToStub(Stub stub) {
  db(0xe9);
  DistanceToStub(stub);
}

void Assembler::LoadAddressOfStub(const Xbyak::Reg64& to, Stub stub) {
  lea(to, ptr[rip]);
  size_ -= 4;
  DistanceToStub(stub);
}

void Assembler::MarkSite() {
  for (const int byte : {0x0f, 0x1f, 0x80}) db(byte);
  dd(0);
}

void Assembler::EnterMachineCode() {
  for (const Xbyak::Reg64& reg : {rbx, rbp, r12, r13, r14, r15, rax}) push(reg);
  mov(kThread, rdx);
  mov(kFrameTop, rsi);
  mov(kHeapBase, ptr[rdx + layout_.heap_base]);
}

void Assembler::LeaveMachineCode() {
  mov(rsi, kFrameTop);
  mov(rdx, kThread);
  for (const Xbyak::Reg64& reg : {rcx, r15, r14, r13, r12, rbp, rbx}) pop(reg);
}

void Assembler::Expand(const Xbyak::Reg64& reg) {
  lea(rdx, ptr[InObject(reg)]);
  test(reg, reg);
  cmovnz(reg, rdx);
}

void Assembler::Compact(const Xbyak::Reg64& reg) {
  test(reg, reg);
  cmovz(reg, kHeapBase);
  CompactNonNull(reg);
}

void Assembler::CompactNonNull(const Xbyak::Reg64& reg) {
  sub(reg, kHeapBase);
  if (barriers_.field_shift != 0) shr(reg, barriers_.field_shift);
}

}  // namespace gangway::jit
