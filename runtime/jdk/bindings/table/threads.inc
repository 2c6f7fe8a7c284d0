// Threads, the library's daemons, and the locks of java.util.concurrent.

GW_CLASS(Thread, "java/lang/Thread")
GW_FIELD(Thread, Native, "eetop", "J")
GW_FIELD(Thread, Status, "threadStatus", "I", kOnlyIn17)
GW_FIELD(Thread, Interrupted, "interrupted", "Z")
GW_FIELD(Thread, Name, "name", "Ljava/lang/String;")
GW_FIELD(Thread, Id, "tid", "J")
GW_FIELD(Thread, Priority, "priority", "I", kOnlyIn17)
GW_FIELD(Thread, Daemon, "daemon", "Z", kOnlyIn17)
GW_FIELD(Thread, StackSize, "stackSize", "J", kOnlyIn17)
GW_FIELD(Thread, Target, "target", "Ljava/lang/Runnable;", kOnlyIn17)
GW_FIELD(Thread, ContextLoader, "contextClassLoader", "Ljava/lang/ClassLoader;")
GW_FIELD(Thread, ParkBlocker, "parkBlocker", "Ljava/lang/Object;")
GW_CONSTRUCTOR(Thread, InGroup, "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
GW_METHOD(Thread, DispatchUncaught, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V")
GW_METHOD(Thread, Exit, "exit", "()V")
GW_VIRTUAL_METHOD(Thread, Run, "run", "()V")
GW_VIRTUAL_METHOD(Thread, Interrupt, "interrupt", "()V")
GW_FIELD(Thread, Holder, "holder", "Ljava/lang/Thread$FieldHolder;", kOnlyIn25)
GW_CLASS(ThreadFields, "java/lang/Thread$FieldHolder", kOnlyIn25)
GW_FIELD(ThreadFields, Status, "threadStatus", "I")
GW_FIELD(ThreadFields, Priority, "priority", "I")
GW_FIELD(ThreadFields, Daemon, "daemon", "Z")
GW_FIELD(ThreadFields, StackSize, "stackSize", "J")
GW_FIELD(ThreadFields, Target, "task", "Ljava/lang/Runnable;")
GW_CLASS(Runnable, "java/lang/Runnable")
GW_VIRTUAL_METHOD(Runnable, Run, "run", "()V")
GW_CLASS(ThreadGroup, "java/lang/ThreadGroup")
GW_METHOD(ThreadGroup, Add, "add", "(Ljava/lang/Thread;)V", kOnlyIn17)

// The scopes that a thread has open, of which a StructuredTaskScope's has threads.
GW_FIELD(Thread, NewestScope, "headStackableScopes", "Ljdk/internal/vm/StackableScope;", kOnlyIn25)
GW_CLASS(StackableScope, "jdk/internal/vm/StackableScope", kOnlyIn25)
GW_FIELD(StackableScope, Previous, "previous", "Ljdk/internal/vm/StackableScope;")
GW_CLASS(FlockScope, "jdk/internal/misc/ThreadFlock$ThreadContainerImpl", kOnlyIn25)
GW_FIELD(FlockScope, Flock, "flock", "Ljdk/internal/misc/ThreadFlock;")
GW_CLASS(ThreadFlock, "jdk/internal/misc/ThreadFlock", kOnlyIn25)
GW_FIELD(ThreadFlock, Threads, "threads", "Ljava/util/Set;")
GW_CLASS(Collection, "java/util/Collection")
GW_VIRTUAL_METHOD(Collection, ToArray, "toArray", "()[Ljava/lang/Object;")

// The daemons, and what shows whether they have work in hand.
GW_CLASS(ReferenceHandler, "java/lang/ref/Reference$ReferenceHandler")
GW_STATIC_FIELD(Reference, PendingLock, "processPendingLock", "Ljava/lang/Object;")
GW_STATIC_FIELD(Reference, PendingActive, "processPendingActive", "Z")
GW_CLASS(FinalizerThread, "java/lang/ref/Finalizer$FinalizerThread")
GW_FIELD(FinalizerThread, Running, "running", "Z")
GW_CLASS(InnocuousThread, "jdk/internal/misc/InnocuousThread")
GW_CLASS(CleanerFactory, "jdk/internal/ref/CleanerFactory")
GW_STATIC_FIELD(CleanerFactory, Common, "commonCleaner", "Ljava/lang/ref/Cleaner;")
GW_CLASS(Cleaner, "java/lang/ref/Cleaner")
GW_FIELD(Cleaner, Implementation, "impl", "Ljdk/internal/ref/CleanerImpl;")
GW_CLASS(CleanerImpl, "jdk/internal/ref/CleanerImpl")
GW_FIELD(CleanerImpl, Queue, "queue", "Ljava/lang/ref/ReferenceQueue;")
GW_CLASS(ReferenceQueue, "java/lang/ref/ReferenceQueue")
GW_FIELD(ReferenceQueue, Head, "head", "Ljava/lang/ref/Reference;")
GW_FIELD(ReferenceQueue, Lock, "lock", "Ljava/lang/ref/ReferenceQueue$Lock;")

#define GW_LOCKS "java/util/concurrent/locks/"

GW_CLASS(Ownable, GW_LOCKS "AbstractOwnableSynchronizer")
GW_FIELD(Ownable, Owner, "exclusiveOwnerThread", "Ljava/lang/Thread;")

// Three classes keep a queue of waiting threads, each with nodes of its own.
#define GW_LOCK_QUEUE(Queue, name)                                        \
  GW_CLASS(Queue, GW_LOCKS name)                                          \
  GW_FIELD(Queue, Tail, "tail", "L" GW_LOCKS name "$Node;")               \
  GW_CLASS(Queue##Node, GW_LOCKS name "$Node")                            \
  GW_FIELD(Queue##Node, Previous, "prev", "L" GW_LOCKS name "$Node;")     \
  GW_FIELD(Queue##Node, Waiter, "waiter", "Ljava/lang/Thread;")
// Two of them also have conditions. `state` is the type of their state word.
#define GW_SYNCHRONIZER(Queue, name, state)                                                        \
  GW_LOCK_QUEUE(Queue, name)                                                                       \
  GW_METHOD(Queue, Cancel, "cancelAcquire", "(L" GW_LOCKS name "$Node;ZZ)I")                       \
  GW_VIRTUAL_METHOD(Queue, TryAcquire, "tryAcquire", "(" state ")Z")                               \
  GW_METHOD(Queue, Release, "release", "(" state ")Z")                                             \
  GW_FIELD(Queue##Node, Status, "status", "I")                                                     \
  GW_CLASS(Queue##Condition, GW_LOCKS name "$ConditionObject")                                     \
  GW_FIELD(Queue##Condition, Lock, "this$0", "L" GW_LOCKS name ";")                                \
  GW_FIELD(Queue##Condition, First, "firstWaiter", "L" GW_LOCKS name "$ConditionNode;")            \
  GW_METHOD(Queue##Condition, Unlink, "unlinkCancelledWaiters",                                    \
            "(L" GW_LOCKS name "$ConditionNode;)V")                                                \
  GW_CLASS(Queue##ConditionNode, GW_LOCKS name "$ConditionNode")                                   \
  GW_FIELD(Queue##ConditionNode, Next, "nextWaiter", "L" GW_LOCKS name "$ConditionNode;")
GW_SYNCHRONIZER(IntSync, "AbstractQueuedSynchronizer", "I")
GW_SYNCHRONIZER(LongSync, "AbstractQueuedLongSynchronizer", "J")
GW_LOCK_QUEUE(Stamped, "StampedLock")
GW_UNTYPED_METHOD(Stamped, Cancel, "cancelAcquire", "(L" GW_LOCKS "StampedLock$Node;Z)J",
                  In25("cancelAcquire", "(L" GW_LOCKS "StampedLock$Node;)V"))
#undef GW_SYNCHRONIZER
#undef GW_LOCK_QUEUE

// Each acquisition and each release of a read lock, a stamp or a permit passes through exactly one
// of these methods; see runtime/jdk/threads/lock_counting.h.
GW_CLASS(ReadWriteSync, GW_LOCKS "ReentrantReadWriteLock$Sync")
GW_UNTYPED_METHOD(ReadWriteSync, AcquireShared, "tryAcquireShared", "(I)I",
                  In25("tryAcquireShared", "(J)J"))
GW_METHOD(ReadWriteSync, TryReadLock, "tryReadLock", "()Z")
GW_UNTYPED_METHOD(ReadWriteSync, ReleaseShared, "tryReleaseShared", "(I)Z",
                  In25("tryReleaseShared", "(J)Z"))
GW_METHOD(Stamped, ReadLock, "readLock", "()J")
GW_METHOD(Stamped, ReadLockInterruptibly, "readLockInterruptibly", "()J")
GW_METHOD(Stamped, TryReadLock, "tryReadLock", "()J")
GW_METHOD(Stamped, TimedReadLock, "tryReadLock", "(JLjava/util/concurrent/TimeUnit;)J")
GW_METHOD(Stamped, WriteLock, "writeLock", "()J")
GW_METHOD(Stamped, WriteLockInterruptibly, "writeLockInterruptibly", "()J")
GW_METHOD(Stamped, TryWriteLock, "tryWriteLock", "()J")
GW_METHOD(Stamped, TimedWriteLock, "tryWriteLock", "(JLjava/util/concurrent/TimeUnit;)J")
GW_METHOD(Stamped, UnlockRead, "unlockRead", "(J)V")
GW_METHOD(Stamped, UnlockWrite, "unlockWrite", "(J)V")
GW_METHOD(Stamped, UnstampedUnlockRead, "unstampedUnlockRead", "()V")
GW_METHOD(Stamped, UnstampedUnlockWrite, "unstampedUnlockWrite", "()V")
GW_METHOD(Stamped, TryUnlockRead, "tryUnlockRead", "()Z")
GW_METHOD(Stamped, TryUnlockWrite, "tryUnlockWrite", "()Z")
GW_METHOD(Stamped, ConvertToRead, "tryConvertToReadLock", "(J)J")
GW_METHOD(Stamped, ConvertToWrite, "tryConvertToWriteLock", "(J)J")
GW_METHOD(Stamped, ConvertToOptimistic, "tryConvertToOptimisticRead", "(J)J")
GW_CLASS(SemaphoreSync, "java/util/concurrent/Semaphore$Sync")
GW_METHOD(SemaphoreSync, Acquire, "nonfairTryAcquireShared", "(I)I")
GW_METHOD(SemaphoreSync, Release, "tryReleaseShared", "(I)Z")
GW_CLASS(FairSemaphoreSync, "java/util/concurrent/Semaphore$FairSync")
GW_METHOD(FairSemaphoreSync, Acquire, "tryAcquireShared", "(I)I")

#undef GW_LOCKS
