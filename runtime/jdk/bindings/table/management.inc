// What the natives of java.management and jdk.management use. A build may leave either module out
// of its image, in which case nothing asks for these rows.

GW_CLASS(VmManagementImpl, "sun/management/VMManagementImpl")
GW_STATIC_FIELD(VmManagementImpl, HasOwnCpuTime, "currentThreadCpuTimeSupport", "Z")
GW_STATIC_FIELD(VmManagementImpl, HasOtherCpuTime, "otherThreadCpuTimeSupport", "Z")
GW_STATIC_FIELD(VmManagementImpl, HasAllocatedBytes, "threadAllocatedMemorySupport", "Z")
GW_STATIC_FIELD(VmManagementImpl, HasHeldMonitors, "objectMonitorUsageSupport", "Z")
GW_STATIC_FIELD(VmManagementImpl, HasHeldSynchronizers, "synchronizerUsageSupport", "Z")

GW_CLASS(ThreadInfo, "java/lang/management/ThreadInfo")
GW_CONSTRUCTOR(ThreadInfo, WithLocks,
               "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
               "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V")

// What HotSpotDiagnosticMXBean.dumpThreads prints of one thread.
GW_CLASS(ThreadSnapshot, "jdk/internal/vm/ThreadSnapshot", kOnlyIn25)
GW_FIELD(ThreadSnapshot, Name, "name", "Ljava/lang/String;")
GW_FIELD(ThreadSnapshot, Status, "threadStatus", "I")
GW_FIELD(ThreadSnapshot, Carrier, "carrierThread", "Ljava/lang/Thread;")
GW_FIELD(ThreadSnapshot, Trace, "stackTrace", "[Ljava/lang/StackTraceElement;")
GW_FIELD(ThreadSnapshot, Locks, "locks", "[Ljdk/internal/vm/ThreadSnapshot$ThreadLock;")
GW_FIELD(ThreadSnapshot, BlockerKind, "blockerTypeOrdinal", "I")
GW_FIELD(ThreadSnapshot, Blocker, "blockerObject", "Ljava/lang/Object;")
GW_FIELD(ThreadSnapshot, BlockerOwner, "parkBlockerOwner", "Ljava/lang/Thread;", kInSomeUpdatesOf25)
GW_CLASS(SnapshotLock, "jdk/internal/vm/ThreadSnapshot$ThreadLock", kOnlyIn25)
GW_FIELD(SnapshotLock, Depth, "depth", "I")
GW_FIELD(SnapshotLock, Object, "obj", "Ljava/lang/Object;")
// The states of a virtual thread that only dumps tell apart.
GW_STATIC_FIELD(VirtualThread, New, "NEW", "I")
GW_STATIC_FIELD(VirtualThread, Parked, "PARKED", "I")
GW_STATIC_FIELD(VirtualThread, TimedParked, "TIMED_PARKED", "I")
GW_STATIC_FIELD(VirtualThread, Terminated, "TERMINATED", "I")

// Memory pools.
GW_CLASS(MemoryUsage, "java/lang/management/MemoryUsage")
GW_CONSTRUCTOR(MemoryUsage, Of, "(JJJJ)V")
GW_CLASS(MemoryImpl, "sun/management/MemoryImpl")
GW_STATIC_METHOD(MemoryImpl, Pools, "getMemoryPools", "()[Ljava/lang/management/MemoryPoolMXBean;")
GW_STATIC_METHOD(MemoryImpl, Managers, "getMemoryManagers",
                 "()[Ljava/lang/management/MemoryManagerMXBean;")
GW_CLASS(MemoryPoolMxBean, "java/lang/management/MemoryPoolMXBean")
GW_CLASS(MemoryPoolImpl, "sun/management/MemoryPoolImpl")
GW_CONSTRUCTOR(MemoryPoolImpl, Named, "(Ljava/lang/String;ZJJ)V")
GW_FIELD(MemoryPoolImpl, Name, "name", "Ljava/lang/String;")
GW_FIELD(MemoryPoolImpl, IsHeap, "isHeap", "Z")
GW_FIELD(MemoryPoolImpl, UsageSensor, "usageSensor", "Lsun/management/Sensor;")
GW_FIELD(MemoryPoolImpl, CollectionSensor, "gcSensor", "Lsun/management/Sensor;")
GW_CLASS(Sensor, "sun/management/Sensor")
GW_VIRTUAL_METHOD(Sensor, Trigger, "trigger", "(ILjava/lang/management/MemoryUsage;)V")
GW_VIRTUAL_METHOD(Sensor, Clear, "clear", "()V")

// Collectors.
GW_CLASS(NotificationEmitterSupport, "sun/management/NotificationEmitterSupport")
GW_VIRTUAL_METHOD(NotificationEmitterSupport, HasListeners, "hasListeners", "()Z")
GW_CLASS(MemoryManagerMxBean, "java/lang/management/MemoryManagerMXBean")
GW_CLASS(MemoryManagerImpl, "sun/management/MemoryManagerImpl")
GW_FIELD(MemoryManagerImpl, Name, "name", "Ljava/lang/String;")
GW_CLASS(GarbageCollectorImpl, "sun/management/GarbageCollectorImpl")
GW_CONSTRUCTOR(GarbageCollectorImpl, Named, "(Ljava/lang/String;)V")
GW_CLASS(GarbageCollectorExtImpl, "com/sun/management/internal/GarbageCollectorExtImpl")
GW_CONSTRUCTOR(GarbageCollectorExtImpl, Named, "(Ljava/lang/String;)V")
GW_METHOD(GarbageCollectorExtImpl, InfoBuilder, "getGcInfoBuilder",
          "()Lcom/sun/management/internal/GcInfoBuilder;")
GW_METHOD(GarbageCollectorExtImpl, Notify, "createGCNotification",
          "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V")
GW_CLASS(GcInfo, "com/sun/management/GcInfo")
GW_CONSTRUCTOR(GcInfo, Of,
               "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
               "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V")
