#include "runtime/link/verifier/stack_map.h"

#include <algorithm>

#include "base/text.h"

namespace gangway::verifier {
namespace {

// The first frame_type of each kind.
constexpr int kOneStackItem = 64;
constexpr int kReserved = 128;
constexpr int kOneStackItemExtended = 247;
// The kinds just below this drop locals, and those above it add some.
constexpr int kSameExtended = 251;
constexpr int kFull = 255;

constexpr int kObjectItem = 7;
constexpr int kUninitializedItem = 8;

constexpr std::string_view kFormatError = "StackMapTable format error: ";

}  // namespace

StackMap::StackMap(Context& context, const Body& body, const Frame& first)
    : context_(context), body_(body) {
  const auto table = FindAttribute(context.pool(), body.attribute.attributes(), "StackMapTable");
  if (!table) return;
  reader_ = classfile::ByteReader(*table);
  types_ = first.locals;
  Entry entry{.bci = UINT32_MAX, .locals = {0, static_cast<uint32_t>(types_.size())}};
  for (int count = reader_.U16(); count > 0 && !reader_.truncated(); --count) {
    ReadFrame(entry);
    if (reader_.truncated() || !context.Spend(entry.locals.size)) break;
    if (entry.locals.size > body.attribute.max_locals() ||
        entry.stack.size > body.attribute.max_stack()) {
      context.Fail(Cat(kFormatError, "bad type array size"));
    }
    if (!body.Has(entry.bci, Body::kInstruction)) context.Fail("StackMapTable error: bad offset");
    context.NoteStoredTypes(types_.size());
    entry.this_uninitialized =
        std::ranges::count(Types(entry.locals), Type(Type::kUninitializedThis)) != 0;
    entries_.push_back(entry);
  }
  if (!reader_.finished()) context.FailFormat(Cat(kFormatError, "wrong attribute size"));
}

const StackMap::Entry* StackMap::Find(uint32_t bci) const {
  const auto found = std::ranges::lower_bound(entries_, bci, {}, &Entry::bci);
  return found != entries_.end() && found->bci == bci ? &*found : nullptr;
}

// Turns the previous frame into the next.
void StackMap::ReadFrame(Entry& entry) {
  const int kind = reader_.U8();
  if (kind >= kReserved && kind < kOneStackItemExtended) {
    context_.FailFormat(Cat(kFormatError, "reserved frame type"));
    return;
  }
  entry.bci += 1 + (kind < kReserved ? kind % kOneStackItem : reader_.U16());
  entry.stack = {};
  if (kind == kFull) {
    entry.locals = {};
    Extend(entry.locals, reader_.U16(), Type::kTop);
    Extend(entry.stack, reader_.U16(), Type::kSecondHalf);
  } else if (kind > kSameExtended) {
    Extend(entry.locals, kind - kSameExtended, Type::kTop);
  } else if (kind > kOneStackItemExtended) {
    Chop(entry.locals, kSameExtended - kind);
  } else if (kind >= kOneStackItem) {
    Extend(entry.stack, 1, Type::kSecondHalf);
  }
}

void StackMap::Chop(Slice& locals, int count) {
  for (; count > 0; --count) {
    if (locals.size == 0) {
      context_.Fail(Cat(kFormatError, "bad chop"));
      return;
    }
    locals.size -= locals.size > 1 && Types(locals)[locals.size - 2].is_wide() ? 2 : 1;
  }
}

void StackMap::Extend(Slice& slice, uint32_t count, Type second_half) {
  if (slice.start + slice.size != types_.size()) {
    const size_t start = types_.size();
    types_.resize(start + slice.size);
    std::ranges::copy(Types(slice), types_.data() + start);
    slice.start = static_cast<uint32_t>(start);
  }
  for (; count > 0 && !reader_.truncated(); --count) {
    types_.push_back(ReadType());
    if (types_.back().is_wide()) types_.push_back(second_half);
  }
  slice.size = static_cast<uint32_t>(types_.size()) - slice.start;
}

Type StackMap::ReadType() {
  static constexpr Type kPlainItems[] = {Type::kTop,
                                         Type::kInt,
                                         Type::kFloat,
                                         Type::kDouble,
                                         Type::kLong,
                                         Type::kNull,
                                         Type::kUninitializedThis};
  const int item = reader_.U8();
  if (item < kObjectItem) return kPlainItems[item];
  const uint16_t operand = reader_.U16();
  if (item == kObjectItem && context_.pool().tag(operand) == classfile::Tag::kClass) {
    return context_.TypeOfConstant(operand);
  }
  if (item != kUninitializedItem) {
    context_.FailFormat(Cat(kFormatError, "bad verification type"));
  } else if (body_.Has(operand, Body::kInstruction) &&
             body_.code[operand] == static_cast<uint8_t>(classfile::Bytecode::kNew)) {
    return {Type::kUninitialized, operand};
  }
  context_.Fail(Cat(kFormatError, "bad offset for Uninitialized"));
  return Type::kTop;
}

}  // namespace gangway::verifier
