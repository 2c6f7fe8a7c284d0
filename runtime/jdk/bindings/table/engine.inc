// What the translator of bytecode (interp/translate) treats specially.

// It replaces a call of one of these methods by one instruction, or by none.
GW_CLASS(Math, "java/lang/Math")
GW_STATIC_METHOD(Math, MinOfInts, "min", "(II)I")
GW_STATIC_METHOD(Math, MaxOfInts, "max", "(II)I")
GW_STATIC_METHOD(Math, MinOfLongs, "min", "(JJ)J")
GW_STATIC_METHOD(Math, MaxOfLongs, "max", "(JJ)J")
GW_STATIC_METHOD(Math, Sqrt, "sqrt", "(D)D")
GW_STATIC_METHOD(Float, ToRawBits, "floatToRawIntBits", "(F)I")
GW_STATIC_METHOD(Float, FromBits, "intBitsToFloat", "(I)F")
GW_STATIC_METHOD(Double, ToRawBits, "doubleToRawLongBits", "(D)J")
GW_STATIC_METHOD(Double, FromBits, "longBitsToDouble", "(J)D")
GW_STATIC_METHOD(Reference, ReachabilityFence, "reachabilityFence", "(Ljava/lang/Object;)V")
