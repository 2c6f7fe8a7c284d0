// Memory outside the heap: buffers, segments, and what the host lends.

GW_CONSTRUCTOR(DirectByteBuffer, OfSegment,
               "(JILjava/lang/Object;Ljdk/internal/access/foreign/MemorySegmentProxy;)V",
               In25("<init>", "(JILjava/lang/Object;Ljava/lang/foreign/MemorySegment;)V"))
GW_FIELD(Buffer, Address, "address", "J")
GW_VIRTUAL_METHOD(Buffer, Duplicate, "duplicate", "()Ljava/nio/Buffer;")
GW_CLASS(Bits, "java/nio/Bits")
GW_STATIC_METHOD(Bits, Reserve, "reserveMemory", "(JJ)V")
GW_CLASS(ByteOrder, "java/nio/ByteOrder")
GW_STATIC_FIELD(ByteOrder, Big, "BIG_ENDIAN", "Ljava/nio/ByteOrder;")
GW_CLASS(IOVecWrapper, "sun/nio/ch/IOVecWrapper")
GW_FIELD(IOVecWrapper, Shadows, "shadow", "[Ljava/nio/ByteBuffer;")
GW_CLASS(MappedMemoryUtils, "java/nio/MappedMemoryUtils")
GW_STATIC_METHOD(MappedMemoryUtils, IsLoaded, "isLoaded", "(JZJ)Z")
GW_STATIC_METHOD(MappedMemoryUtils, Load, "load", "(JZJ)V")
GW_STATIC_METHOD(MappedMemoryUtils, Unload, "unload", "(JZJ)V")
GW_STATIC_METHOD(MappedMemoryUtils, Force, "force", "(Ljava/io/FileDescriptor;JZJJ)V")

// In 17, what a buffer knows of its segment.
#define GW_SCOPE "jdk/internal/misc/ScopedMemoryAccess$Scope"
GW_CLASS(MemorySegmentProxy, "jdk/internal/access/foreign/MemorySegmentProxy", kOnlyIn17)
GW_VIRTUAL_METHOD(MemorySegmentProxy, Scope, "scope", "()L" GW_SCOPE ";")
GW_CLASS(MemoryScope, GW_SCOPE, kOnlyIn17)
GW_VIRTUAL_METHOD(MemoryScope, OwnerThread, "ownerThread", "()Ljava/lang/Thread;")
GW_VIRTUAL_METHOD(MemoryScope, CheckValid, "checkValidState", "()V")
GW_VIRTUAL_METHOD(MemoryScope, Acquire, "acquire", "()L" GW_SCOPE "$Handle;")
GW_CLASS(ScopedAccessError, GW_SCOPE "$ScopedAccessError", kOnlyIn17)
GW_STATIC_FIELD(ScopedAccessError, Instance, "INSTANCE", "L" GW_SCOPE "$ScopedAccessError;")
#undef GW_SCOPE

// In 25, segments and their sessions.
#define GW_FOREIGN "jdk/internal/foreign/"
#define GW_SEGMENT "L" GW_FOREIGN "AbstractMemorySegmentImpl;"
#define GW_SESSION "L" GW_FOREIGN "MemorySessionImpl;"
GW_CLASS(MemorySession, GW_FOREIGN "MemorySessionImpl", kOnlyIn25)
GW_FIELD(MemorySession, Owner, "owner", "Ljava/lang/Thread;")
GW_FIELD(MemorySession, State, "state", "I")
GW_METHOD(MemorySession, CheckValid, "checkValidState", "()V")
GW_VIRTUAL_METHOD(MemorySession, Acquire, "acquire0", "()V")
GW_CLASS(GlobalSession, GW_FOREIGN "GlobalSession", kOnlyIn25)
GW_CLASS(Segment, GW_FOREIGN "AbstractMemorySegmentImpl", kOnlyIn25)
GW_FIELD(Segment, Length, "length", "J")
GW_FIELD(Segment, IsReadOnly, "readOnly", "Z")
GW_FIELD(Segment, Session, "scope", GW_SESSION)
GW_METHOD(Segment, CheckBounds, "checkBounds", "(JJ)V")
GW_STATIC_METHOD(Segment, OfBuffer, "ofBuffer", "(Ljava/nio/Buffer;)" GW_SEGMENT)
GW_CLASS(NativeSegment, GW_FOREIGN "NativeMemorySegmentImpl", kOnlyIn25)
GW_FIELD(NativeSegment, Address, "min", "J")
GW_CLASS(HeapSegment, GW_FOREIGN "HeapMemorySegmentImpl", kOnlyIn25)
GW_FIELD(HeapSegment, Array, "base", "Ljava/lang/Object;")
GW_FIELD(HeapSegment, Offset, "offset", "J")
GW_CLASS(SegmentFactories, GW_FOREIGN "SegmentFactories", kOnlyIn25)
GW_STATIC_METHOD(SegmentFactories, AtAddress, "makeNativeSegmentUnchecked",
                 "(JJ" GW_SESSION ")L" GW_FOREIGN "NativeMemorySegmentImpl;")
GW_CLASS(SegmentStrings, GW_FOREIGN "StringSupport", kOnlyIn25)
GW_STATIC_METHOD(SegmentStrings, CheckLength, "requireWithinStringSize", "(J" GW_SEGMENT "JJ)I")
GW_STATIC_METHOD(SegmentStrings, NewUnterminatedError, "nullNotFound",
                 "(" GW_SEGMENT "JJ)Ljava/lang/IndexOutOfBoundsException;")
GW_CLASS(Layout, GW_FOREIGN "layout/AbstractLayout", kOnlyIn25)
GW_FIELD(Layout, Alignment, "byteAlignment", "J")
GW_CLASS(ValueLayout, GW_FOREIGN "layout/ValueLayouts$AbstractValueLayout", kOnlyIn25)
GW_FIELD(ValueLayout, Order, "order", "Ljava/nio/ByteOrder;")
#undef GW_SESSION
#undef GW_SEGMENT
#undef GW_FOREIGN

// Restricted methods.
GW_THROWABLE(IllegalCallerException, "java/lang/IllegalCallerException")
GW_METHOD(Module, EnsureNativeAccess, "ensureNativeAccess",
          "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;Z)V", kOnlyIn25)
GW_STATIC_METHOD(Module, EnableNativeAccessForUnnamed, "implAddEnableNativeAccessToAllUnnamed",
                 "()V", kOnlyIn25)
