#include "jit/emit/site_writer.h"

#include <bit>

namespace gangway::jit {

SiteWriter::SiteWriter(Zone& zone, const Job& job, const Allocation& allocation,
                       const CodeHeader& header)
    : zone_(zone), job_(job), allocation_(allocation) {
  for (const uint8_t byte : std::bit_cast<std::array<uint8_t, sizeof(header)>>(header))
    bytes_.Add(zone, byte);
}

void SiteWriter::Write(uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes_.Add(zone_, static_cast<uint8_t>(number | 0x80));
  bytes_.Add(zone_, static_cast<uint8_t>(number));
}

uint32_t SiteWriter::Begin(uint8_t kind, uint8_t detail, MetaOffset subject, uint32_t place) {
  const uint32_t record = size();
  bytes_.Add(zone_, kind);
  bytes_.Add(zone_, detail);
  for (const uint32_t number : {record, subject, place}) Write(number);
  return record;
}

uint32_t SiteWriter::AddEntry() { return Begin(static_cast<uint8_t>(SiteKind::kEntry), 0, 0, 0); }

uint32_t SiteWriter::Add(const Node& node, SiteKind kind, uint8_t detail, MetaOffset subject) {
  const uint8_t handler_bit = node.state->has_handler ? kHasHandlerBit : 0;
  const uint32_t record =
      Begin(static_cast<uint8_t>(kind) | handler_bit, detail, subject, PlaceOf(node.state));
  for (const bool references : {true, false}) {
    // No safepoint comes before an exit has made the interpreter's frames.
    kind == SiteKind::kExit ? Write(0) : WriteLive(node, references);
  }
  for (const State* state = node.state; state != nullptr; state = state->caller)
    WriteValues(*state, allocation_[&node].position + 3);
  return record;
}

uint32_t SiteWriter::PlaceOf(State* state) {
  if (state == nullptr) return 0;
  if (state->record != 0) return state->record;
  const uint32_t caller = PlaceOf(state->caller);
  state->record = size();
  Write(job_.thread.OffsetOf(state->code));
  Write(state->offset);
  Write(state->bci);
  Write(SlotNumber(state->mirror_register));
  Write(caller);
  return state->record;
}

// A value may be in a register and in its slot, and a collector must then update both.
void SiteWriter::WriteLive(const Node& node, bool references) {
  locations_.Truncate(0);
  for (const Node* value : allocation_[&node].live_across) {
    if ((value->type == Type::kRef) != references) continue;
    zone_.Spend(4);
    const Location location = allocation_.LocationAt(value, allocation_[&node].position + 3);
    const Lifetime& lifetime = allocation_[value].lifetime;
    GW_ASSERT(node.kind != Kind::kCall || !IsRegister(location));
    locations_.Add(zone_, location);
    if (lifetime.is_stored_at_once && location != lifetime.slot)
      locations_.Add(zone_, lifetime.slot);
  }
  Write(locations_.size());
  for (const Location location : locations_) Write(NumberOf(location));
}

// An exit clears the frame first, so zeros are left out.
void SiteWriter::WriteValues(const State& state, int position) {
  auto is_written = [](const State::Value& value) { return !value.node->IsConstant(0); };
  zone_.Spend(4 * state.values.size());
  Write(std::ranges::count_if(state.values, is_written));
  for (const State::Value& value : state.values) {
    if (!is_written(value)) continue;
    const Node* node = value.node;
    Write(SlotNumber(value.reg) + state.code->argument_slots);
    if (node->is_constant()) {
      Write(kConstantTag);
      Write(node->type == Type::kInt ? static_cast<uint32_t>(node->number)
                                     : static_cast<uint64_t>(node->number));
    } else {
      Write(NumberOf(allocation_.LocationAt(node, position)) << 2 |
            (node->type == Type::kRef ? kReferenceTag : kPrimitiveTag));
    }
  }
}

}  // namespace gangway::jit
