// Changes one method's code, mostly in ways that keep the operand stack in balance.
#include <algorithm>

#include "tests/fuzz/class_model.h"

namespace gangway::fuzz {
namespace {

using classfile::Bytecode;
using classfile::BytecodeInfo;
using classfile::Flow;
using classfile::Format;
using classfile::Tag;

// The types of value, as BytecodeInfo spells them, and for each the bytecodes that load it, store
// it and make it from an int.
constexpr std::string_view kTypes = "IJFDA";
constexpr Bytecode kLoads[] = {Bytecode::kIload, Bytecode::kLload, Bytecode::kFload,
                               Bytecode::kDload, Bytecode::kAload};
constexpr Bytecode kStores[] = {Bytecode::kIstore, Bytecode::kLstore, Bytecode::kFstore,
                                Bytecode::kDstore, Bytecode::kAstore};
constexpr Bytecode kFromInt[] = {Bytecode::kNop, Bytecode::kI2l, Bytecode::kI2f, Bytecode::kI2d,
                                 Bytecode::kNop};

uint8_t ByteOf(Bytecode op) { return static_cast<uint8_t>(op); }

bool IsWide(char type) { return type == 'J' || type == 'D'; }

class CodeMutator {
 public:
  CodeMutator(ClassModel& owner, CodeModel& code, Random& random)
      : owner_(owner), code_(code), random_(random), at_(random.Below(code.steps.size())) {}

  void Run() {
    using M = CodeMutator;
    static constexpr void (M::* kChanges[])() = {
        &M::ReplaceAlike, &M::ReplaceAlike, &M::ChangeOperand,  &M::ChangeOperand,
        &M::AddOperation, &M::AddOperation, &M::AddShuffle,     &M::AddShuffle,
        &M::AddSpill,     &M::AddJump,      &M::AddSubroutine,  &M::AddHandler,
        &M::AddAnything,  &M::MoveRange,    &M::ChangeMetadata, &M::AddAllocation};
    (this->*random_.Pick(kChanges))();
    if (added_.empty()) return;
    // What led to the old instruction now leads to the new ones.
    if (random_.OneIn(2)) {
      std::swap(added_[0].label, here().label);
      std::swap(added_[0].frame, here().frame);
    }
    code_.steps.insert(code_.steps.begin() + static_cast<ptrdiff_t>(at_), added_.begin(),
                       added_.end());
    code_.max_stack = static_cast<uint16_t>(std::min(code_.max_stack + 8, 200));
  }

 private:
  Step& here() { return code_.steps[at_]; }
  uint8_t AnyByte() {
    static constexpr uint8_t kEdges[] = {0, 1, 2, 31, 32, 63, 64, 127, 128, 255};
    return random_.OneIn(2) ? random_.Pick(kEdges) : static_cast<uint8_t>(random_.Below(256));
  }
  uint8_t AnyLocal() { return static_cast<uint8_t>(random_.Below(code_.max_locals + 1)); }
  uint8_t NewLocal() {
    code_.max_locals += 2;
    return static_cast<uint8_t>(code_.max_locals - 2);
  }
  // A random place. If there is a stack map, it is mostly one that the map describes.
  Label AnyLabel() {
    const Step* step = &random_.Pick(code_.steps);
    for (int i = 0; i < 20 && code_.stack_map_name != 0 && step->frame.empty(); ++i)
      step = &random_.Pick(code_.steps);
    return step->label;
  }
  template <typename Test>
  Bytecode AnyOp(Test test) {
    while (true) {
      auto op = static_cast<Bytecode>(random_.Below(classfile::kBytecodeCount));
      if (test(InfoOf(op))) return op;
    }
  }

  Step& Add(Bytes bytes) {
    return added_.emplace_back(Step{.bytes = std::move(bytes), .label = code_.next_label++});
  }
  Step& Add(Bytecode op) { return Add(Bytes{ByteOf(op)}); }
  void AddLoad(char type, uint8_t local) { Add({ByteOf(kLoads[kTypes.find(type)]), local}); }
  void AddStore(char type, uint8_t local) { Add({ByteOf(kStores[kTypes.find(type)]), local}); }

  void Push(char type) {
    if (random_.OneIn(6)) return AddLoad(type, AnyLocal());
    if (type == 'A') {
      Add(Bytecode::kIconst1);
      Add({ByteOf(Bytecode::kNewarray),
           static_cast<uint8_t>(classfile::kFirstArrayType + random_.Below(8))});
      return;
    }
    Add({ByteOf(Bytecode::kSipush), AnyByte(), AnyByte()});
    if (type != 'I') Add(kFromInt[kTypes.find(type)]);
  }
  void Consume(char type) {
    if (random_.OneIn(2)) return AddStore(type, random_.OneIn(2) ? AnyLocal() : NewLocal());
    Add(IsWide(type) ? Bytecode::kPop2 : Bytecode::kPop);
  }
  // Guesses the type on top of the stack from the previous instruction.
  char GuessTop() {
    const Step& before = code_.steps[at_ - (at_ > 0 ? 1 : 0)];
    std::string_view pushes = InfoOf(before.op()).pushes;
    return !pushes.empty() && kTypes.find(pushes.back()) != std::string_view::npos
               ? pushes.back()
               : (random_.OneIn(3) ? 'I' : 'A');
  }

  void ReplaceAlike() {
    const BytecodeInfo& old = InfoOf(here().op());
    here().bytes[0] = ByteOf(AnyOp([&](const BytecodeInfo& info) {
      return info.format == old.format && info.pops == old.pops && info.pushes == old.pushes;
    }));
  }

  void ChangeOperand() {
    auto has_operand = [](const Step& step) { return step.bytes.size() + step.targets.size() > 1; };
    while (!has_operand(here()) && at_ + 1 < code_.steps.size()) ++at_;
    Step& step = here();
    const Format format = InfoOf(step.op()).format;
    if (!step.keys.empty() && random_.OneIn(2)) {
      step.keys[0] = random_.OneIn(2) ? INT32_MIN : INT32_MAX - std::ssize(step.keys) + 1;
    } else if (!step.targets.empty()) {
      random_.Pick(step.targets) = AnyLabel();
    } else if (format == Format::kLocal) {
      step.bytes[1] = AnyLocal();
    } else if (format == Format::kConstant8) {
      step.bytes[1] = static_cast<uint8_t>(random_.Below(owner_.constants.size()));
    } else if (format == Format::kConstant || format == Format::kDynamicCall ||
               format == Format::kInterfaceCall) {
      uint16_t index =
          PickConstant(owner_, owner_.TagOf(classfile::ReadU16(&step.bytes[1])), random_);
      step.bytes[1] = static_cast<uint8_t>(index >> 8);
      step.bytes[2] = static_cast<uint8_t>(index);
    } else if (step.bytes.size() > 1) {
      step.bytes.back() = AnyByte();
    }
  }

  // Adds an operation, either on new operands or on the value that is on top, which it replaces.
  void AddOperation() {
    const char top = GuessTop();
    const bool in_place = top != 'A' && random_.OneIn(2);
    const Bytecode op = AnyOp([&](const BytecodeInfo& info) {
      return info.format == Format::kNone && info.flow == Flow::kNext && !info.pops.empty() &&
             info.pops.find_first_not_of(kTypes) == std::string_view::npos &&
             (!in_place || (info.pops[0] == top && info.pushes == info.pops.substr(0, 1)));
    });
    for (char type : InfoOf(op).pops.substr(in_place ? 1 : 0)) Push(type);
    Add(op);
    if (!in_place && !InfoOf(op).pushes.empty()) Consume(InfoOf(op).pushes[0]);
  }

  // Each sequence leaves the stack as it was, by a way that no compiler would take.
  void AddShuffle() {
    using B = Bytecode;
    static const std::vector<std::vector<B>> shuffles = {
        {B::kDup, B::kPop},
        {B::kDup, B::kSwap, B::kPop},
        {B::kDup2, B::kPop2},
        {B::kSwap, B::kSwap},
        {B::kDupX1, B::kPop, B::kSwap},
        {B::kAconstNull, B::kDupX1, B::kPop, B::kSwap, B::kPop},
        {B::kIconst2, B::kDupX2, B::kPop, B::kDup2X1, B::kPop2, B::kPop},
        {B::kLconst1, B::kDup2X1, B::kPop2, B::kDupX2, B::kPop, B::kPop2},
        {B::kDconst1, B::kDup2X2, B::kPop2, B::kDup2X2, B::kPop2, B::kPop2},
        {B::kDup, B::kMonitorenter},
        {B::kDup, B::kMonitorexit},
    };
    for (Bytecode op : random_.Pick(shuffles)) Add(op);
  }

  void AddSpill() {
    const char top = GuessTop();
    const uint8_t local = random_.OneIn(2) ? AnyLocal() : NewLocal();
    const bool copies = random_.OneIn(2);
    if (copies) Add(IsWide(top) ? Bytecode::kDup2 : Bytecode::kDup);
    AddStore(top, local);
    if (top == 'I') Add({ByteOf(Bytecode::kIinc), local, AnyByte()});
    if (!copies) AddLoad(top, local);
  }

  // Makes enough garbage for a collection while this frame's references are live.
  void AddAllocation() {
    Bytes type = {static_cast<uint8_t>(Tag::kClass)};
    Put16(type, owner_.AddText("[[I"));
    owner_.constants.push_back(type);
    Add({ByteOf(Bytecode::kSipush), 4, 0});
    Add(Bytecode::kIconst1);
    Bytes& allocation = Add(Bytecode::kMultianewarray).bytes;
    Put16(allocation, owner_.constants.size() - 1);
    allocation.push_back(2);
    Consume('A');
  }

  void AddJump() {
    const Bytecode op = AnyOp([](const BytecodeInfo& info) {
      return info.flow == Flow::kBranch || info.flow == Flow::kGoto || info.flow == Flow::kSwitch;
    });
    for (char type : InfoOf(op).pops) Push(type);
    Step& jump = Add(op);
    jump.targets = {random_.OneIn(3) ? here().label : AnyLabel()};
    for (int key = 0; InfoOf(op).flow == Flow::kSwitch && (key == 0 || !random_.OneIn(3)); ++key) {
      jump.keys.push_back(key);
      jump.targets.push_back(random_.OneIn(2) ? here().label : AnyLabel());
    }
  }

  // Calls a subroutine that exists already, or one that it appends.
  void AddSubroutine() {
    auto call = std::ranges::find(code_.steps, Bytecode::kJsr, &Step::op);
    Label entry = call != code_.steps.end() ? call->targets[0] : 0;
    if (entry == 0 || random_.OneIn(2)) {
      const uint8_t address = NewLocal();
      AddStore('A', address);
      if (random_.OneIn(2)) AddOperation();
      Add({ByteOf(Bytecode::kRet), address});
      entry = added_[0].label;
      code_.steps.insert(code_.steps.end(), added_.begin(), added_.end());
      added_.clear();
    }
    Add(Bytecode::kJsr).targets = {entry};
  }

  void AddHandler() {
    Label target = code_.handlers.empty() ? AnyLabel() : random_.Pick(code_.handlers).target;
    if (code_.stack_map_name == 0 && !random_.OneIn(4)) {
      if (random_.OneIn(2)) {
        Add(Bytecode::kAthrow);
      } else {
        Consume('A');
        Add(Bytecode::kGoto).targets = {AnyLabel()};
      }
      target = added_[0].label;
      code_.steps.insert(code_.steps.end(), added_.begin(), added_.end());
      added_.clear();
      code_.max_stack = std::max<uint16_t>(code_.max_stack, 1);
    }
    const size_t end = at_ + 1 + random_.Below(code_.steps.size() - at_);
    code_.handlers.push_back(
        {here().label, end < code_.steps.size() ? code_.steps[end].label : UINT32_MAX, target,
         random_.OneIn(4) ? PickConstant(owner_, Tag::kClass, random_) : uint16_t{0}});
  }

  void AddAnything() {
    Add(Bytes{static_cast<uint8_t>(random_.Below(classfile::kBytecodeCount + 1))});
    while (random_.OneIn(3)) added_[0].bytes.push_back(AnyByte());
  }

  // Repeats, moves or deletes a few instructions.
  void MoveRange() {
    const size_t from = random_.OneIn(2) ? at_ : random_.Below(code_.steps.size());
    const size_t count = std::min(1 + random_.Below(8), code_.steps.size() - from);
    const size_t choice = random_.Below(3);
    for (Step& step : std::span(code_.steps).subspan(from, count)) {
      if (choice > 0) {
        Step& copy = Add(step.bytes);
        copy.targets = step.targets;
        copy.keys = step.keys;
      }
      if (choice < 2)
        step = {.bytes = {ByteOf(Bytecode::kNop)}, .label = step.label, .frame = step.frame};
    }
  }

  void ChangeMetadata() {
    static constexpr uint16_t kSizes[] = {0, 1, 110, 119, 120, 121, 250, 4000, 31990, 65535};
    const Label label = AnyLabel();
    Step& framed = *std::ranges::find(code_.steps, label, &Step::label);
    if (!framed.frame.empty() && !random_.OneIn(3)) return MutateBytes(framed.frame, random_);
    (random_.OneIn(2) ? code_.max_locals : code_.max_stack) = random_.Pick(kSizes);
  }

  ClassModel& owner_;
  CodeModel& code_;
  Random& random_;
  size_t at_;
  std::vector<Step> added_;  // To go before the step at at_.
};

}  // namespace

void MutateCode(ClassModel& owner, CodeModel& code, Random& random) {
  CodeMutator(owner, code, random).Run();
}

}  // namespace gangway::fuzz
