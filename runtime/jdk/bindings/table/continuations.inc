// Virtual threads, and the continuations that they run in.
GW_CLASS(Continuation, "jdk/internal/vm/Continuation", kOnlyIn25)
GW_FIELD(Continuation, Frames, "tail", "Ljdk/internal/vm/StackChunk;")
GW_STATIC_METHOD(Continuation, Enter, "enter", "(Ljdk/internal/vm/Continuation;Z)V")
GW_CLASS(StackChunk, "jdk/internal/vm/StackChunk", kOnlyIn25)
GW_FIELD(StackChunk, Top, "sp", "I")

GW_CLASS(VirtualThread, "java/lang/VirtualThread", kOnlyIn25)
GW_FIELD(VirtualThread, Continuation, "cont", "Ljdk/internal/vm/Continuation;")
GW_FIELD(VirtualThread, Carrier, "carrierThread", "Ljava/lang/Thread;")
GW_FIELD(VirtualThread, State, "state", "I")
GW_FIELD(VirtualThread, Timeout, "timeout", "J")
GW_FIELD(VirtualThread, IsNotified, "notified", "Z")
GW_FIELD(VirtualThread, IsListed, "onWaitingList", "Z")
GW_FIELD(VirtualThread, NextListed, "next", "Ljava/lang/VirtualThread;")
GW_STATIC_FIELD(VirtualThread, Blocking, "BLOCKING", "I")
GW_STATIC_FIELD(VirtualThread, Blocked, "BLOCKED", "I")
GW_STATIC_FIELD(VirtualThread, Waiting, "WAITING", "I")
GW_STATIC_FIELD(VirtualThread, InWait, "WAIT", "I")
GW_STATIC_FIELD(VirtualThread, TimedWaiting, "TIMED_WAITING", "I")
GW_STATIC_FIELD(VirtualThread, InTimedWait, "TIMED_WAIT", "I")
GW_STATIC_FIELD(VirtualThread, Scheduler, "DEFAULT_SCHEDULER", "Ljava/util/concurrent/ForkJoinPool;")
GW_STATIC_METHOD(StackTraceElement, FormatAll, "of",
                 "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;", kOnlyIn25)

// The platform threads of the scheduler.
GW_CLASS(CarrierThread, "jdk/internal/misc/CarrierThread", kOnlyIn25)
GW_CLASS(DelayScheduler, "java/util/concurrent/DelayScheduler", kOnlyIn25)
GW_FIELD(DelayScheduler, Pool, "pool", "Ljava/util/concurrent/ForkJoinPool;")
