// Virtual threads, and the continuations that they run in.
GW_CLASS(Continuation, "jdk/internal/vm/Continuation", kOnlyIn25)
GW_CLASS(VirtualThread, "java/lang/VirtualThread", kOnlyIn25)
