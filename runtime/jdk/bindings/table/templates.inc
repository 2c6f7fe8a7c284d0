// What a template must find in the heap that it saves, and what each tenant must make its own.

// Threads that are idle, and those that are not.
GW_CLASS(ThreadPool, "java/util/concurrent/ThreadPoolExecutor")
GW_METHOD(ThreadPool, AwaitTask, "getTask", "()Ljava/lang/Runnable;")
GW_CLASS(DelayedWorkQueue, "java/util/concurrent/ScheduledThreadPoolExecutor$DelayedWorkQueue")
GW_CLASS(DelayQueue, "java/util/concurrent/DelayQueue")

// Archives and streams.
GW_CLASS(ZipSource, "java/util/zip/ZipFile$Source")
GW_FIELD(ZipSource, File, "zfile", "Ljava/io/RandomAccessFile;")
GW_CLASS(InflaterState, "java/util/zip/Inflater$InflaterZStreamRef")
GW_CLASS(DeflaterState, "java/util/zip/Deflater$DeflaterZStreamRef")

// What depends on the tenant's limits and grants.
GW_STATIC_FIELD(Bits, Limit, "MAX_MEMORY", "J")
GW_CLASS(ProcessEnvironment, "java/lang/ProcessEnvironment")
GW_STATIC_METHOD(ProcessEnvironment, Initializer, "<clinit>", "()V")

// The state of the generators of random numbers.
GW_CLASS(AtomicLong, "java/util/concurrent/atomic/AtomicLong")
GW_FIELD(AtomicLong, Value, "value", "J")
GW_CLASS(Random, "java/util/Random")
GW_FIELD(Random, Seed, "seed", "Ljava/util/concurrent/atomic/AtomicLong;")
GW_FIELD(Thread, RandomSeed, "threadLocalRandomSeed", "J")
GW_CLASS(NativePrng, "sun/security/provider/NativePRNG$RandomIO")
GW_FIELD(NativePrng, Buffer, "nextBuffer", "[B")
GW_CLASS(Sha1Prng, "sun/security/provider/SecureRandom")
GW_FIELD(Sha1Prng, State, "state", "[B")
GW_FIELD(Sha1Prng, Remainder, "remainder", "[B")
GW_CLASS(HashDrbg, "sun/security/provider/HashDrbg")
GW_FIELD(HashDrbg, Value, "v", "[B")
GW_FIELD(HashDrbg, Constant, "c", "[B")
GW_CLASS(HmacDrbg, "sun/security/provider/HmacDrbg")
GW_FIELD(HmacDrbg, Value, "v", "[B")
GW_FIELD(HmacDrbg, Key, "k", "[B")
GW_CLASS(CtrDrbg, "sun/security/provider/CtrDrbg")
GW_FIELD(CtrDrbg, Value, "v", "[B")
GW_FIELD(CtrDrbg, Key, "k", "[B")
