// The instruction set, declared once. Opcodes, sizes, liveness, disassembly and
// the handler table all come from this list.
//
//   V(name, operands, traits, semantics)
//
// `operands` has a letter for each of the registers a, b and c, and after a bar
// the immediates (see Instruction):
//   w  written             r  read, a primitive       o  read, a reference
//   m  read, of whichever kind the written one is
//   n  a position in the frame                        -  unused
// `semantics` names a type in interp/exec, where P is the collector's barrier policy.
#ifndef GANGWAY_INTERP_ISA_OP_LIST_H_
#define GANGWAY_INTERP_ISA_OP_LIST_H_

// clang-format off
#define GW_BINARY(V, name, wide, type, operation)                                       \
  V(name, "wrr", kPure, Binary<type, operation>)                                        \
  V(name##K, "wr|" wide, kPure, BinaryConstant<type, operation>)

#define GW_INTEGER_OPS(V, T, wide, type)                                                \
  GW_BINARY(V, Add##T, wide, type, Add)                                                 \
  GW_BINARY(V, Sub##T, wide, type, Subtract)                                            \
  GW_BINARY(V, Mul##T, wide, type, Multiply)                                            \
  GW_BINARY(V, And##T, wide, type, And)                                                 \
  GW_BINARY(V, Or##T, wide, type, Or)                                                   \
  GW_BINARY(V, Xor##T, wide, type, Xor)                                                 \
  GW_BINARY(V, Shl##T, wide, type, ShiftLeft)                                           \
  GW_BINARY(V, Shr##T, wide, type, ShiftRight)                                          \
  GW_BINARY(V, Ushr##T, wide, type, ShiftRightUnsigned)                                 \
  GW_BINARY(V, Min##T, wide, type, Minimum)                                             \
  GW_BINARY(V, Max##T, wide, type, Maximum)                                             \
  V(Div##T, "wrr", kStops, CheckedDivision<type, Divide>)                               \
  V(Div##T##K, "wr|" wide, kPure, BinaryConstant<type, Divide>)                         \
  V(Rem##T, "wrr", kStops, CheckedDivision<type, Remainder>)                            \
  V(Rem##T##K, "wr|" wide, kPure, BinaryConstant<type, Remainder>)                      \
  V(Neg##T, "wr", kPure, Unary<type, Negate>)

#define GW_FLOAT_OPS(V, T, wide, type)                                                  \
  GW_BINARY(V, Add##T, wide, type, Add)                                                 \
  GW_BINARY(V, Sub##T, wide, type, Subtract)                                            \
  GW_BINARY(V, Mul##T, wide, type, Multiply)                                            \
  GW_BINARY(V, Div##T, wide, type, Divide)                                              \
  GW_BINARY(V, Rem##T, wide, type, Remainder)                                           \
  V(Neg##T, "wr", kPure, Unary<type, Negate>)                                           \
  V(CompareLow##T, "wrr", kPure, Binary<type, Compare<-1>>)                             \
  V(CompareHigh##T, "wrr", kPure, Binary<type, Compare<1>>)

#define GW_FIELD_OPS(access) OnField<access>
#define GW_ELEMENT(access) OnElement<access>
#define GW_STATIC(access) OnStatic<P, access>

// In the order that ForStorage knows. Narrow values are widened as they are read.
#define GW_BY_STORAGE(V, name, primitive, reference, traits, place, access)             \
  V(name##Boolean, primitive, traits, place(access<Boolean>))                           \
  V(name##Byte, primitive, traits, place(access<Primitive<int8_t>>))                    \
  V(name##Char, primitive, traits, place(access<Primitive<char16_t>>))                  \
  V(name##Short, primitive, traits, place(access<Primitive<int16_t>>))                  \
  V(name##32, primitive, traits, place(access<Primitive<int32_t>>))                     \
  V(name##64, primitive, traits, place(access<Primitive<int64_t>>))                     \
  V(name##Ref, reference, traits, place(access<Reference<P>>))

// A test, its negation, and both as the back edge of a loop, which polls.
#define GW_BRANCH(V, name, negation, operands, ...)                                     \
  V(name, operands, kPlain, Branch<__VA_ARGS__, true>)                                  \
  V(negation, operands, kPlain, Branch<__VA_ARGS__, false>)                             \
  V(Loop##name, operands, kStops, Loop<__VA_ARGS__, true>)                              \
  V(Loop##negation, operands, kStops, Loop<__VA_ARGS__, false>)           

#define GW_BRANCHES(V)                                                                  \
  GW_BRANCH(V, IfEq, IfNe, "rr|j", Test<int32_t, Equal>)                                \
  GW_BRANCH(V, IfLt, IfGe, "rr|j", Test<int32_t, Less>)                                 \
  GW_BRANCH(V, IfEqK, IfNeK, "r|kj", TestConstant<int32_t, Equal>)                      \
  GW_BRANCH(V, IfLtK, IfGeK, "r|kj", TestConstant<int32_t, Less>)                       \
  GW_BRANCH(V, IfEqL, IfNeL, "rr|j", Test<int64_t, Equal>)                              \
  GW_BRANCH(V, IfLtL, IfGeL, "rr|j", Test<int64_t, Less>)                               \
  GW_BRANCH(V, IfEqLK, IfNeLK, "r|kj", TestConstant<int64_t, Equal>)                    \
  GW_BRANCH(V, IfLtLK, IfGeLK, "r|kj", TestConstant<int64_t, Less>)                     \
  GW_BRANCH(V, IfEqF, IfNeF, "rr|j", Test<float, Equal>)                                \
  GW_BRANCH(V, IfLtF, IfNotLtF, "rr|j", Test<float, Less>)                              \
  GW_BRANCH(V, IfLeF, IfNotLeF, "rr|j", Test<float, LessOrEqual>)                       \
  GW_BRANCH(V, IfEqD, IfNeD, "rr|j", Test<double, Equal>)                               \
  GW_BRANCH(V, IfLtD, IfNotLtD, "rr|j", Test<double, Less>)                             \
  GW_BRANCH(V, IfLeD, IfNotLeD, "rr|j", Test<double, LessOrEqual>)                      \
  GW_BRANCH(V, IfSame, IfNotSame, "oo|j", Test<int64_t, Equal>)                         \
  GW_BRANCH(V, IfNull, IfNotNull, "o|j", IsNull)                                        \
  GW_BRANCH(V, IfSubclass, IfNotSubclass, "o|klj", TestObject<IsSubclass>)              \
  GW_BRANCH(V, IfImplements, IfNotImplements, "o|klj", TestObject<Implements>)          \
  GW_BRANCH(V, IfSubtype, IfNotSubtype, "o|klj", TestObject<IsSubtype>)                 \
  GW_BRANCH(V, IfClass, IfNotClass, "o|kj", TestObject<IsOfClass>)                      \
  GW_BRANCH(V, IfSelects, IfNotSelects, "o|klj", TestObject<Selects>)

#define GW_OPS(V)                                                                       \
  GW_BRANCHES(V)                                                                        \
  V(Jump, "|j", kEnds, Branch<Always, true>)                                            \
  V(Loop, "|j", kEnds | kStops, Loop<Always, true>)                                     \
  V(TableSwitch, "r|kjl", kEnds, TableSwitch)                                           \
  V(LookupSwitch, "r|jl", kEnds, LookupSwitch)                                          \
                                                                                        \
  V(Nop, "", kPlain, Nop)                                                               \
  V(KeepAlive, "o", kPlain, Nop)                                                        \
  V(Move, "wm", kPure, Move)                                                            \
  V(Const, "w|k", kPure, Constant<uint32_t>)                                            \
  V(ConstWide, "w|W", kPure, Constant<uint64_t>)                                        \
  V(LoadRoot, "w|W", kPure, LoadRoot<P>)                                                \
                                                                                        \
  GW_INTEGER_OPS(V, I, "k", int32_t)                                                    \
  GW_INTEGER_OPS(V, L, "W", int64_t)                                                    \
  GW_FLOAT_OPS(V, F, "k", float)                                                        \
  GW_FLOAT_OPS(V, D, "W", double)                                                       \
  V(CompareL, "wrr", kPure, Binary<int64_t, Compare<0>>)                                \
  V(SqrtD, "wr", kPure, Unary<double, SquareRoot>)                                      \
  V(IToL, "wr", kPure, Unary<int32_t, Convert<int64_t>>)                                \
  V(IToF, "wr", kPure, Unary<int32_t, Convert<float>>)                                  \
  V(IToD, "wr", kPure, Unary<int32_t, Convert<double>>)                                 \
  V(LToF, "wr", kPure, Unary<int64_t, Convert<float>>)                                  \
  V(LToD, "wr", kPure, Unary<int64_t, Convert<double>>)                                 \
  V(FToI, "wr", kPure, Unary<float, Convert<int32_t>>)                                  \
  V(FToL, "wr", kPure, Unary<float, Convert<int64_t>>)                                  \
  V(FToD, "wr", kPure, Unary<float, Convert<double>>)                                   \
  V(DToI, "wr", kPure, Unary<double, Convert<int32_t>>)                                 \
  V(DToL, "wr", kPure, Unary<double, Convert<int64_t>>)                                 \
  V(DToF, "wr", kPure, Unary<double, Convert<float>>)                                   \
  V(IToByte, "wr", kPure, Unary<int32_t, Convert<int8_t>>)                              \
  V(IToChar, "wr", kPure, Unary<int32_t, Convert<char16_t>>)                            \
  V(IToShort, "wr", kPure, Unary<int32_t, Convert<int16_t>>)                            \
                                                                                        \
  GW_BY_STORAGE(V, GetField, "wo|k", "wo|k", kStops, GW_FIELD_OPS, Load)                    \
  GW_BY_STORAGE(V, PutField, "ro|k", "oo|k", kStops, GW_FIELD_OPS, Store)                   \
  GW_BY_STORAGE(V, PutVolatile, "ro|k", "oo|k", kStops, GW_FIELD_OPS, StoreVolatile)        \
  GW_BY_STORAGE(V, GetStatic, "w|kW", "w|kW", kPure, GW_STATIC, Load)                   \
  GW_BY_STORAGE(V, PutStatic, "r|kW", "o|kW", kPlain, GW_STATIC, Store)                 \
  GW_BY_STORAGE(V, PutVolatileStatic, "r|kW", "o|kW", kPlain, GW_STATIC, StoreVolatile) \
  GW_BY_STORAGE(V, GetElement, "wor", "wor", kStops, GW_ELEMENT, Load)                  \
  GW_BY_STORAGE(V, PutElement, "ror", "oor", kStops, GW_ELEMENT, StoreElement)          \
  V(ArrayLength, "wo", kStops, ArrayLength)                                             \
  V(NullCheck, "-o", kStops, NullCheck)                                                 \
  V(CastToClass, "-o|kl", kStops, CheckCast<IsSubclass>)                                \
  V(CastToInterface, "-o|kl", kStops, CheckCast<Implements>)                            \
  V(CastToType, "-o|kl", kStops, CheckCast<IsSubtype>)                                  \
  V(IsSubclass, "wo|kl", kPure, InstanceOf<IsSubclass>)                                 \
  V(Implements, "wo|kl", kPure, InstanceOf<Implements>)                                 \
  V(IsSubtype, "wo|kl", kPure, InstanceOf<IsSubtype>)                                   \
  V(New, "w|kl", kStops, New)                                                           \
  V(NewArray, "wr|kl", kStops, NewArray)                                                \
  V(NewMultiArray, "wnn|l", kStops, Cold<NewMultiArraySlowly>)                          \
  V(MonitorEnter, "-o", kStops, Monitor<TryEnterMonitor, EnterMonitorSlowly>)           \
  V(MonitorExit, "-o", kStops, Monitor<TryExitMonitor, ExitMonitorSlowly>)              \
  V(Throw, "-o", kStops | kEnds, ThrowObject)                                           \
  V(Catch, "w", kPlain, Catch)                                                          \
                                                                                        \
  /* The arguments lie from c up to b, where the callee's frame begins. */              \
  V(Call, "wnn|Wp", kStops, CallDirect<false>)                                          \
  V(CallChecked, "wnn|Wp", kStops, CallDirect<true>)                                    \
  V(CallLeaf, "wnn|Wp", kStops, CallLeaf<false>)                                        \
  V(CallLeafChecked, "wnn|Wp", kStops, CallLeaf<true>)                                  \
  V(CallVirtual, "wnn|Wp", kStops, CallDispatched)                                      \
  V(CallInterface, "wnn|Wp", kStops, CallDispatched)                                    \
  V(CallWithAppendix, "wnn|Wp", kStops, CallWithAppendix<P>)                            \
  V(CallHandle, "wnn|Wp", kStops, CallHandle<P>)                                        \
  V(CallMember, "wnn|Wp", kStops, CallMember<false>)                                    \
  V(CallVirtualMember, "wnn|Wp", kStops, CallMember<true>)                              \
  V(CallNative, "wnn|Wp", kStops, CallNative)                                           \
  V(Native, "wnn|Wp", kStops, Native)                                                   \
  V(TryLeaf, "--n|W", kPlain, TryLeaf)                                                  \
  V(Return, "r", kEnds, Return<Register>)                                               \
  V(ReturnRef, "o", kEnds, Return<Register>)                                            \
  V(ReturnBoolean, "r", kEnds, Return<LowBit>)                                          \
  V(ReturnK, "|k", kEnds, Return<Immediate>)                                            \
  V(ReturnVoid, "", kEnds, Return<void>)                                                \
                                                                                        \
  V(CountHold, "rr|k", kPlain, CountHold)                                               \
  V(CheckStack, "n", kStops, CheckStack)                                                \
  V(Count, "|k", kPlain, Count)                                                         \
  /* These stand in for other instructions' handlers. */                                \
  V(Link, "", kStops, Cold<LinkAndRun>)                                                 \
  V(Forward, "", kStops, Cold<MoveToNewerCode>)                                         \
  V(Exit, "", kEnds, Exit)
// clang-format on

#endif  // GANGWAY_INTERP_ISA_OP_LIST_H_
