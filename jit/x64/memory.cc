// The part of Emitter that reads and writes the heap, allocates and locks. The barriers' fast paths
// are made from the collector's gc::FastPaths.
//
// The processor orders loads and stores as Java needs, but for a volatile store and a later load.

#include <bit>

#include "jit/x64/emitter.h"

namespace gangway::jit {

using LoadBarrier = gc::FastPaths::Load;
using StoreBarrier = gc::FastPaths::Store;

// It may use rax.
Xbyak::RegExp Emitter::AddressOf(const Node& access) {
  const Address& address = access.address;
  const Xbyak::Reg64 object = Wide(access.input(0));
  const Node* index = access.inputs.back();
  if (!address.has_index) return InObject(object, address.offset);
  if (index->is_constant())
    return InObject(object, address.offset + static_cast<int32_t>(index->number << address.shift));
  lea(rax, ptr[InObject(object)]);
  return rax + Wide(index) * (1 << address.shift) + address.offset;
}

// `address` gives where the reference lies, and may use rax and rdx.
template <typename MakeAddress>
void Emitter::LoadReference(const Xbyak::Reg64& to, MakeAddress address) {
  if (barriers_.load == LoadBarrier::kAlways) return mov(to.cvt32(), ptr[address()]);
  Label& done = NewLabel();
  const Xbyak::RegExp field = address();
  Label& slowly = Defer(done, [this, to, field] {
    lea(rax, ptr[field]);
    CallStub(Stub::kLoadBarrier);
    mov(to, rax);
  });
  if (barriers_.load == LoadBarrier::kOutsideCollectionSet) {
    cmp(byte[kThread + layout_.forwarding], 0);
    JumpIf(Flags::kNotEqual, slowly);
    mov(to.cvt32(), ptr[field]);
  } else {
    const int colours = std::popcount(barriers_.colour_bits);
    mov(rdx, ptr[field]);
    test(InThread(layout_.bad_colours), rdx);
    JumpIf(Flags::kNotEqual, slowly);
    shl(rdx, colours);
    shr(rdx, colours);
    mov(to, rdx);
  }
  Bind(done);
}

void Emitter::EmitLoad(const Node& node) {
  if (node.type == Type::kRef) return LoadReference(Wide(&node), [&] { return AddressOf(node); });
  const Xbyak::RegExp address = AddressOf(node);
  if (IsFloating(node.type))
    return node.type == Type::kFloat ? movss(Floating(&node), ptr[address])
                                     : movsd(Floating(&node), ptr[address]);
  switch (node.address.storage) {
      // clang-format off
    case Storage::kByte:  return movsx(Sized(&node), byte[address]);
    case Storage::kChar:  return movzx(Sized(&node), word[address]);
    case Storage::kShort: return movsx(Sized(&node), word[address]);
    default:              return mov(Sized(&node), ptr[address]);
      // clang-format on
  }
}

void Emitter::EmitRoot(const Node& node) {
  const int slot_shift = has_wide_references() ? 3 : 2;
  const Xbyak::Reg64 result = Wide(&node);
  if (node.kind == Kind::kRoot) {
    return LoadReference(result, [&] {
      mov(rax, InThread(layout_.root_slots));
      return rax + (node.number << slot_shift);
    });
  }
  Label& done = NewLabel();
  if (node.kind == Kind::kMirrorOf) {
    mov(eax, ptr[InObject(Wide(node.input(0)), kShapeInObject)]);
    add(rax, InThread(layout_.metaspace));
    mov(eax, ptr[rax + kMirrorInClass]);
  } else {
    mov(result, InThread(layout_.virtual_thread));
    test(result, result);
    JumpIf(Flags::kNotEqual, Defer(done, [this, result] { CompactNonNull(result); }));
    mov(eax, InThread(layout_.object_root));
  }
  LoadReference(result, [&] {
    shl(rax, slot_shift);
    add(rax, InThread(layout_.root_slots));
    return Xbyak::RegExp(rax);
  });
  Bind(done);
}

void Emitter::EmitStore(const Node& node) {
  const Node* value = node.input(1);
  const Storage storage = node.address.storage;
  if (storage == Storage::kRef) return StoreReference(node);
  const int bits = storage == Storage::kByte ? 8
                   : storage == Storage::k32 ? 32
                   : storage == Storage::k64 ? 64
                                             : 16;
  const Xbyak::Address place = Xbyak::AddressFrame(bits)[AddressOf(node)];
  if (value->is_constant()) {
    const int unused = 64 - bits;
    return mov(place,
               static_cast<int64_t>(static_cast<uint64_t>(value->number) << unused) >> unused);
  }
  if (!IsFloating(value->type)) return mov(place, Wide(value).changeBit(bits));
  value->type == Type::kFloat ? movss(place, Floating(value)) : movsd(place, Floating(value));
}

void Emitter::StoreReference(const Node& node) {
  const Node* value = node.input(1);
  const Xbyak::RegExp field = AddressOf(node);
  const Xbyak::Address place = has_wide_references() ? qword[field] : dword[field];
  Label& done = NewLabel();
  if (!node.initializes) {
    const bool is_by_card = barriers_.store == StoreBarrier::kByCard;
    Label& slowly = Defer(done, [this, value, field, place, is_by_card] {
      int32_t is_needed = 0;
      if (barriers_.store == StoreBarrier::kUnlessOverwritingWhileMarking) {
        cmp(place, 0);
        is_needed = SkipIf(Flags::kNotEqual);
        value->is_constant() ? mov(place, 0) : mov(place, Sized(value));
      } else if (!is_by_card) {
        mov(rdx, place);
        test(InThread(layout_.bad_colours), rdx);
        is_needed = SkipIf(Flags::kNotEqual);
        StoreColoured(place, value);
      }
      const int32_t is_stored = is_by_card ? 0 : Skip();
      if (!is_by_card) EndSkip(is_needed);
      lea(rax, ptr[field]);
      EmitMove(LocationOf(Xbyak::Operand::RDX), Where(value), value);
      CallStub(Stub::kStoreBarrier);
      if (!is_by_card) EndSkip(is_stored);
    });
    if (is_by_card) {
      lea(rdx, ptr[field]);
      shr(rdx, barriers_.card_shift);
      add(rdx, InThread(layout_.card_bias));
      cmp(byte[rdx], barriers_.young_card);
    } else {
      cmp(byte[kThread + layout_.marking], 0);
    }
    JumpIf(Flags::kNotEqual, slowly);
  }
  if (has_wide_references()) {
    StoreColoured(place, value);
  } else {
    value->is_constant() ? mov(place, 0) : mov(place, Sized(value));
  }
  Bind(done);
}

// The good colour is the heap's base less the bias. Null has none.
void Emitter::StoreColoured(const Xbyak::Address& place, const Node* value) {
  if (value->is_constant()) return mov(place, 0);
  lea(rdx, ptr[InObject(Wide(value))]);
  sub(rdx, InThread(layout_.colour_bias));
  if (!value->facts.is_non_null) {
    test(Wide(value), Wide(value));
    cmovz(rdx, Wide(value));
  }
  mov(place, rdx);
}

void Emitter::EmitAtomic(const Node& node) {
  const Type type = node.input(1)->type;
  lea(rdx, ptr[AddressOf(node)]);
  mov(rax, Wide(node.input(1)));
  lock();
  if (node.kind == Kind::kFetchAndAdd) {
    xadd(ptr[rdx], Sized(rax, type));
    return mov(Sized(&node), Sized(rax, type));
  }
  cmpxchg(ptr[rdx], Sized(node.input(2)));
  sete(al);
  movzx(Sized(&node), al);
}

// The thread's allocation buffer is zeroed already. The slow path takes the length in rax.
void Emitter::EmitNew(const Node& node) {
  const Class& type = *node.subject;
  const Node* length = node.kind == Kind::kNewArray ? node.input(0) : nullptr;
  Label& done = NewLabel();
  Label& slowly = Defer(done, [this, &node, length] {
    if (length != nullptr) EmitMove(LocationOf(Xbyak::Operand::RAX), Where(length), length);
    CallSlowPath(node, length != nullptr ? SiteKind::kNewArray : SiteKind::kNew, node.initializes,
                 node.subject->id);
  });
  mov(rax, InThread(layout_.tlab_top));
  if (length == nullptr || length->is_constant()) {
    lea(rdx,
        ptr[rax + (length != nullptr ? type.shape.ArraySize(static_cast<int32_t>(length->number))
                                     : type.shape.size)]);
  } else {
    lea(rdx, ptr[rax + Wide(length) * (1 << type.shape.element_shift) + gc::kArrayDataOffset +
                 gc::kObjectAlignment - 1]);
    and_(rdx, static_cast<uint32_t>(-gc::kObjectAlignment));
  }
  cmp(rdx, InThread(layout_.tlab_end));
  JumpIf(Flags::kAbove, slowly);
  mov(InThread(layout_.tlab_top), rdx);
  mov(dword[rax + kShapeInObject], type.id);
  if (length != nullptr) {
    const Xbyak::Address field = dword[rax + gc::kArrayLengthOffset];
    length->is_constant() ? mov(field, length->number) : mov(field, Sized(length));
  }
  Bind(done);
  CompactNonNull(rax);
  mov(Wide(&node), rax);
}

// The slow path takes the object in rax.
void Emitter::EmitMonitor(const Node& node) {
  const bool enters = node.kind == Kind::kMonitorEnter;
  const Xbyak::Reg64 object = Wide(node.input(0));
  Label& done = NewLabel();
  lea(rax, ptr[InObject(object)]);
  CallStub(enters ? Stub::kTryEnterMonitor : Stub::kTryExitMonitor);
  JumpIf(Flags::kNotEqual, Defer(done, [this, &node, object, enters] {
           mov(rax, object);
           CallSlowPath(node, enters ? SiteKind::kMonitorEnter : SiteKind::kMonitorExit);
         }));
  Bind(done);
}

}  // namespace gangway::jit
