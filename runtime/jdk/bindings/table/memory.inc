// Memory outside the heap: buffers, segments, and what the host lends.

// Memory that the host lends.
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
GW_CONSTRUCTOR(DirectByteBuffer, OfSegment,
               "(JILjava/lang/Object;Ljdk/internal/access/foreign/MemorySegmentProxy;)V",
               In25("<init>", "(JILjava/lang/Object;Ljava/lang/foreign/MemorySegment;)V"))
GW_METHOD(DirectByteBuffer, AsReadOnly, "asReadOnlyBuffer", "()Ljava/nio/ByteBuffer;")
