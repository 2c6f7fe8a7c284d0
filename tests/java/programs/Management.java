// run: -Xmx48m Management
// stress-interval: 20000
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

/** The platform's beans: pools, collectors, their notifications, and threads. */
public class Management {
    static void collections() throws Exception {
        BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        for (GarbageCollectorMXBean collector : collectors) {
            ((NotificationEmitter) collector).addNotificationListener((notification, handback) -> heard.add(notification), null, null);
        }
        long before = collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
        System.gc();
        GarbageCollectionNotificationInfo info;
        do {
            info = GarbageCollectionNotificationInfo.from((CompositeData) heard.take().getUserData());
        } while (!info.getGcCause().equals("System.gc()"));
        System.out.println("collected: " + (info.getGcInfo().getId() > 0) + " " + (info.getGcInfo().getDuration() >= 0)
                + " " + (info.getGcInfo().getMemoryUsageAfterGc().size() == ManagementFactory.getMemoryPoolMXBeans().size())
                + " " + (collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum() > before));
    }

    static void thresholds() throws Exception {
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()).findAny().get();
        BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean())
                .addNotificationListener((notification, handback) -> heard.add(notification), null, null);
        System.gc();
        long level = old.getUsage().getUsed() + (8 << 20);
        old.setUsageThreshold(level);
        old.setCollectionUsageThreshold(level);
        List<byte[]> kept = new ArrayList<>();
        for (int i = 0; i < 240; i++) kept.add(new byte[50_000]);
        System.gc();
        java.util.Set<String> kinds = new java.util.TreeSet<>();
        while (kinds.size() < 2) {
            Notification notification = heard.take();
            MemoryNotificationInfo info = MemoryNotificationInfo.from((CompositeData) notification.getUserData());
            kinds.add(notification.getType() + " " + info.getPoolName().equals(old.getName()) + " " + (info.getUsage().getUsed() >= level));
        }
        System.out.println(kinds + " " + old.isUsageThresholdExceeded() + " " + (old.getUsageThresholdCount() > 0)
                + " " + (old.getPeakUsage().getUsed() >= level) + " " + (old.getCollectionUsage().getUsed() >= level) + " " + kept.size());
    }

    static Thread daemon(String name, Probe.Action action) {
        Thread thread = new Thread(() -> Probe.attempt(name, action), name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void threads() throws Exception {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        System.out.println(bean.findDeadlockedThreads() + " " + (bean.getCurrentThreadCpuTime() > 0));
        long started = bean.getTotalStartedThreadCount();
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CyclicBarrier both = new CyclicBarrier(2);
        Thread parked = daemon("parked", () -> {
            synchronized (monitor) {
                both.await();
                lock.lock();
            }
        });
        Thread blocked = daemon("blocked", () -> {
            lock.lock();
            both.await();
            synchronized (monitor) {
                lock.unlock();
            }
        });
        while (bean.findDeadlockedThreads() == null) Thread.sleep(5);
        System.out.println(bean.findDeadlockedThreads().length + " " + bean.findMonitorDeadlockedThreads() + " "
                + (bean.getTotalStartedThreadCount() >= started + 2) + " " + (bean.getPeakThreadCount() >= 3));
        for (ThreadInfo info : bean.getThreadInfo(new long[] {parked.getId(), blocked.getId(), 1L << 40}, true, true)) {
            System.out.println(info == null ? null : Arrays.asList(info.getThreadName(), info.getThreadState(), info.getLockOwnerName(),
                    info.getLockInfo().getClassName(), info.getLockedMonitors().length, info.getLockedSynchronizers().length,
                    info.getStackTrace()[0].getMethodName(), info.getBlockedCount() + info.getWaitedCount() > 0));
        }
        System.out.println(blocked.getStackTrace()[0].getMethodName() + " " + Thread.getAllStackTraces().containsKey(parked));

        // Unlike Object.wait, parking on an object leaves its monitor held.
        Object blocker = new Object();
        Thread keeper = daemon("keeper", () -> {
            synchronized (blocker) {
                while (true) java.util.concurrent.locks.LockSupport.park(blocker);
            }
        });
        while (keeper.getState() != Thread.State.WAITING) Thread.sleep(1);
        for (var held : bean.getThreadInfo(new long[] {keeper.getId()}, true, false)[0].getLockedMonitors()) {
            System.out.println("parked with " + held.getClassName() + " at depth " + held.getLockedStackDepth());
        }
    }

    static volatile Object kept;

    static void usage() throws Exception {
        var bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long total = bean.getTotalThreadAllocatedBytes();
        CyclicBarrier both = new CyclicBarrier(2);
        Thread busy = daemon("busy", () -> {
            for (int i = 0; i < 4096; i++) kept = new byte[1024];
            kept = new byte[4 << 20];
            while (bean.getCurrentThreadUserTime() < 30_000_000) Thread.onSpinWait();
            both.await();
            both.await();
        });
        both.await();
        long[] ids = {busy.getId(), 1L << 40};
        long[] times = bean.getThreadCpuTime(ids);
        long[] bytes = bean.getThreadAllocatedBytes(ids);
        System.out.println(Arrays.asList(times[0] >= 20_000_000, times[1], bean.getThreadUserTime(ids[0]) >= 20_000_000,
                bytes[0] >= 8 << 20, bytes[1], bean.getThreadAllocatedBytes(ids[0]) >= bytes[0]));
        both.await();
        busy.join();
        // HotSpot leaves a thread that has just ended out of the total for a moment.
        for (int i = 0; i < 500 && bean.getTotalThreadAllocatedBytes() - total < 8 << 20; i++) Thread.sleep(10);
        long before = bean.getCurrentThreadAllocatedBytes();
        kept = new byte[1000];
        System.out.println((bean.getCurrentThreadAllocatedBytes() - before) / 100 + " "
                + (bean.getTotalThreadAllocatedBytes() - total >= 8 << 20));
    }

    public static void main(String[] args) throws Exception {
        collections();
        thresholds();
        threads();
        usage();
        System.out.println((ManagementFactory.getRuntimeMXBean().getUptime() > 0) + " "
                + (ManagementFactory.getRuntimeMXBean().getPid() == ProcessHandle.current().pid()) + " "
                + (ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 400));
        System.out.println(ManagementFactory.getPlatformMBeanServer()
                .getAttribute(new ObjectName("java.lang:type=OperatingSystem"), "AvailableProcessors"));
    }
}
