// The part of Tier that walks, saves and restores runs of compiled frames.
//
// A saved run begins with the distance from its bridge to the callee, and the bridge's handler.
// Each frame then has its return address and its live values, and the run ends in the return
// address of its oldest frame. Addresses are saved as distances from the oldest code space.

#include "jit/tier/runs.h"

#include "interp/exec/frame_bytes.h"
#include "interp/exec/interpreter.h"
#include "jit/tier/tier.h"
#include "jit/tier/transitions.h"

namespace gangway::jit {

using RunStart = interp::UpperTier::RunStart;

namespace {

template <typename Visitor>
bool ForEachMethodAt(const JavaThread& thread, const Site& site, Visitor visit) {
  return site.ForEachPlace([&](const Place& place) {
    return visit(thread.Metadata<interp::Code>(place.code).method(), static_cast<int>(place.bci));
  });
}

// The distance to a later space may wrap around.
const uint8_t* TakeAddress(const CodeStore& store, interp::FrameReader& reader) {
  return std::bit_cast<const uint8_t*>(std::bit_cast<uint64_t>(store.start()) +
                                       reader.TakeNumber());
}

}  // namespace

void ForEachCompiledFrame(const JavaThread& thread, absl::FunctionRef<void(const Frame&)> visit) {
  interp::ForEachBridge(thread, [&](Slot* bridge) {
    Frame frame(BridgeAt(bridge));
    for (; !frame.is_end(); frame = frame.Caller()) visit(frame);
    return frame.StartOfRun(thread);
  });
}

RunStart Tier::WalkRun(const JavaThread& thread, Slot* bridge, MethodVisitor visit) {
  Frame frame(BridgeAt(bridge));
  for (; !frame.is_end(); frame = frame.Caller()) {
    auto visit_in_frame = [&](Method& method, int bci) { return visit(method, bci, frame.base()); };
    if (!ForEachMethodAt(thread, frame.site(), visit_in_frame)) return {};
  }
  return frame.StartOfRun(thread);
}

RunStart Tier::VisitReferences(Slot* bridge, Engine::SlotVisitor visit) {
  Frame frame(BridgeAt(bridge));
  for (; !frame.is_end(); frame = frame.Caller()) {
    RecordReader(frame.site().rest).TakeLocations([&](Location location) {
      visit(FrameReference::OfCompact(&frame.At(location)));
    });
  }
  return {frame.top(), vm_.metaspace().At<Method>(frame.site().header().method)->argument_slots};
}

RunStart Tier::SaveRun(Slot* bridge, const Slot* callee, interp::FrameWriter& writer) {
  const Metaspace& metaspace = vm_.metaspace();
  auto add_address = [&](const void* address) {
    writer.AddNumber(std::bit_cast<uint64_t>(address) - std::bit_cast<uint64_t>(store_.start()));
  };
  writer.AddNumber(callee - bridge);
  add_address(reinterpret_cast<const void*>(BridgeAt(bridge).resume));
  for (Frame frame(BridgeAt(bridge));; frame = frame.Caller()) {
    const CodeHeader& header = frame.site().header();
    add_address(frame.return_address());
    if (frame.is_end()) return {frame.top(), metaspace.At<Method>(header.method)->argument_slots};
    InstalledCode& code = *metaspace.At<InstalledCode>(header.installed);
    if (!code.is_shared && !code.was_saved.load(std::memory_order_relaxed)) code.was_saved = true;
    writer.Cover(frame.base() + header.needed_slots);
    RecordReader lists = frame.site().rest;
    lists.TakeLocations(
        [&](Location each) { writer.AddReference(FrameReference::OfCompact(&frame.At(each))); });
    lists.TakeLocations([&](Location each) { writer.AddNumber(frame.At(each).bits); });
  }
}

RunStart Tier::RestoreRun(JavaThread& thread, Slot* callee, interp::FrameReader& reader) {
  auto take_address = [&] { return std::bit_cast<uint64_t>(TakeAddress(store_, reader)); };
  Bridge& bridge = BridgeAt(callee - reader.TakeNumber());
  callee[interp::kCallerSlot].bits = std::bit_cast<uint64_t>(bridge.call());
  PrepareBridge(bridge, std::bit_cast<interp::Handler>(take_address()), callee);
  bridge.return_address.bits = take_address();
  Frame frame(bridge);
  for (; !frame.is_end(); frame = frame.Caller()) {
    RecordReader lists = frame.site().rest;
    lists.TakeLocations([&](Location each) {
      frame.At(each).bits = Compact(thread, reader.TakeReference(thread));
    });
    lists.TakeLocations([&](Location each) { frame.At(each).bits = reader.TakeNumber(); });
    if (frame.code(thread).is_invalid || thread.stop() != nullptr)
      frame.Mark(store_.AddressOf(Stub::kLazyExit));
    frame.base()[kReturnSlot].bits = take_address();
  }
  return frame.StartOfRun(thread);
}

std::optional<int> Tier::WalkSavedRun(const JavaThread& thread, interp::FrameReader& reader,
                                      Engine::FrameVisitor visit) {
  reader.TakeNumber();
  reader.TakeNumber();
  for (;;) {
    Site site(Site::RecordAt(TakeAddress(store_, reader)));
    if (site.kind == SiteKind::kEntry)
      return thread.Metadata<Method>(site.header().method).argument_slots;
    if (!ForEachMethodAt(thread, site, visit)) return {};
    site.rest.TakeLocations([](Location /*reference*/) {});
    site.rest.TakeLocations([&](Location /*value*/) { reader.TakeNumber(); });
  }
}

void Tier::InterpretFrames(JavaThread& thread) {
  ForEachCompiledFrame(thread,
                       [&](const Frame& frame) { frame.Mark(store_.AddressOf(Stub::kLazyExit)); });
}

}  // namespace gangway::jit
