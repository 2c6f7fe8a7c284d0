// run: -Djdk.virtualThreadScheduler.parallelism=3 VirtualThreadDumps
// grants: temp-folder
// stress-interval: 20000
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import jdk.management.VirtualThreadSchedulerMXBean;

/** What the beans and stack traces show of virtual threads and of their carriers. */
public class VirtualThreadDumps {
    static final class Held {}
    static final class Awaited {}
    static final class Blocker {}

    static final Object HELD = new Held();
    static final Object HELD_WHILE_PINNED = new Held();
    static final Object AWAITED = new Awaited();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final CountDownLatch NEVER = new CountDownLatch(1);

    interface Body {
        void run() throws Exception;
    }

    static class Pinning {
        static {
            synchronized (HELD_WHILE_PINNED) {
                parkForEver();
            }
        }
    }

    static void parkForEver() {
        while (NEVER.getCount() > 0) LockSupport.park(new Blocker());
    }

    static void holdAndPark() {
        synchronized (HELD) {
            LOCK.lock();
            parkForEver();
        }
    }

    // On one line, since HotSpot's interpreter shows a blocked thread at the instruction that follows.
    static void enter(Object monitor) {
        synchronized (monitor) { NEVER.countDown(); }
    }

    static void await(long millis) throws InterruptedException {
        synchronized (AWAITED) {
            AWAITED.wait(millis);
        }
    }

    static void sleep() throws InterruptedException { Thread.sleep(1_000_000); }

    static Thread start(Thread.Builder builder, String name, Thread.State goal, Body body) throws InterruptedException {
        Thread thread = builder.name("subject " + name).start(() -> {
            try {
                body.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        while (thread.getState() != goal || !hasOwnFrames(thread.getStackTrace())) Thread.sleep(1);
        return thread;
    }

    static boolean hasOwnFrames(StackTraceElement[] trace) {
        return Arrays.stream(trace).anyMatch(frame -> frame.getClassName().startsWith("VirtualThreadDumps"));
    }

    /** Leaves out what differs from run to run, and the library's frames. */
    static List<String> essence(String entry) {
        return entry.lines().map(String::strip)
                .filter(line -> !line.contains("java.base/") && !line.contains("lambda$") && !line.startsWith("\"time\""))
                .map(line -> line.replaceAll("@\\p{XDigit}+|#\\d+ ?| \\d{4}-.*|\"\\d+\"", "")).toList();
    }

    static void dump(ThreadDumpFormat format, String separator) throws Exception {
        Path folder = Files.createTempDirectory("dumps");
        Path file = folder.resolve("threads");
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), format);
        Arrays.stream(Files.readString(file).replace("\\/", "/").split(separator)).filter(entry -> entry.contains("\"subject "))
                .map(entry -> essence(entry).toString()).sorted().forEach(System.out::println);
        Files.delete(file);
        Files.delete(folder);
    }

    static String kindOf(long id, Thread virtual, Thread carrier) {
        return id == -1 ? "nobody" : id == virtual.threadId() ? "the virtual thread" : id == carrier.threadId() ? "its carrier" : "another";
    }

    public static void main(String[] args) throws Exception {
        Thread.Builder virtual = Thread.ofVirtual();
        Thread.Builder platform = Thread.ofPlatform().daemon();
        Thread holder = start(virtual, "holder", Thread.State.WAITING, VirtualThreadDumps::holdAndPark);
        Thread pinned = start(virtual, "pinned", Thread.State.WAITING, Pinning::new);
        start(virtual, "blocked", Thread.State.BLOCKED, () -> enter(HELD));
        start(virtual, "waiting", Thread.State.WAITING, () -> await(0));
        start(virtual, "timed", Thread.State.TIMED_WAITING, () -> await(1_000_000));
        start(virtual, "sleeping", Thread.State.TIMED_WAITING, VirtualThreadDumps::sleep);
        start(platform, "platform waiting", Thread.State.WAITING, () -> await(0));
        Thread onUnmounted = start(platform, "behind unmounted", Thread.State.BLOCKED, () -> enter(HELD));
        Thread onMounted = start(platform, "behind mounted", Thread.State.BLOCKED, () -> enter(HELD_WHILE_PINNED));
        Thread onLock = start(platform, "behind lock", Thread.State.WAITING, LOCK::lock);

        dump(ThreadDumpFormat.TEXT_PLAIN, "\n\n");
        dump(ThreadDumpFormat.JSON, "\n {10}[{}],?");

        Map<Thread, StackTraceElement[]> traces = Thread.getAllStackTraces();
        System.out.println("virtual among all: " + traces.keySet().stream().anyMatch(Thread::isVirtual));
        Thread carrier = traces.keySet().stream().filter(each -> pinned.toString().endsWith("@" + each.getName())).findAny().get();
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        ThreadInfo info = bean.getThreadInfo(new long[] {carrier.threadId()}, true, true)[0];
        for (StackTraceElement[] trace : List.of(traces.get(carrier), carrier.getStackTrace(), info.getStackTrace())) {
            System.out.println("carrier: " + trace[0].getClassName() + "." + trace[0].getMethodName() + " " + hasOwnFrames(trace));
        }
        System.out.println(info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of "
                + kindOf(info.getLockOwnerId(), pinned, carrier) + ", holding " + info.getLockedMonitors().length);
        System.out.println(bean.getThreadInfo(pinned.threadId()) + " " + bean.getThreadInfo(holder.threadId()) + " "
                + bean.getThreadCpuTime(pinned.threadId()) + " " + bean.findDeadlockedThreads());
        System.out.println(kindOf(bean.getThreadInfo(onUnmounted.threadId()).getLockOwnerId(), holder, carrier));
        System.out.println(kindOf(bean.getThreadInfo(onMounted.threadId()).getLockOwnerId(), pinned, carrier));
        System.out.println(kindOf(bean.getThreadInfo(onLock.threadId()).getLockOwnerId(), holder, carrier));
        System.out.println(ManagementFactory.getRuntimeMXBean().getManagementSpecVersion());

        var scheduler = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
        System.out.println(scheduler.getParallelism() + " " + (scheduler.getPoolSize() >= 2) + " " + scheduler.getQueuedVirtualThreadCount());
        scheduler.setParallelism(4);
        System.out.println(scheduler.getParallelism() + " " + (scheduler.getMountedVirtualThreadCount() >= 0));
    }
}
