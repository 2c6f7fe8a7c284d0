import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;

/** The VM and the loader's own code race to define each class, and must agree on everything. */
public class ClassPathRaces {
    interface A {}
    interface B extends A {}
    static class C implements B {}
    static class D extends C {}
    static class E extends D {}
    enum F {}
    record G() {}
    @interface H {}

    public static void main(String[] args) throws Exception {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        CyclicBarrier together = new CyclicBarrier(4);
        Set<Object> classes = ConcurrentHashMap.newKeySet();
        Set<Object> domains = ConcurrentHashMap.newKeySet();
        Probe.inParallel(together.getParties(), id -> {
            for (char letter = 'H'; letter >= 'A'; letter--) {
                String name = "ClassPathRaces$" + letter;
                together.await();
                Class<?> type = id % 2 == 0 ? loader.loadClass(name) : Class.forName(name, false, loader);
                classes.add(type);
                domains.add(type.getProtectionDomain());
            }
        });
        System.out.println(classes.size() + " classes, " + domains.size() + " domain, "
                + domains.contains(ClassPathRaces.class.getProtectionDomain()));
        for (String name : new String[] {"java.lang.Missing", "java.sql.Missing", "..ClassPathRaces", "Missing"}) {
            Probe.attempt(name, () -> Class.forName(name));
        }
        System.out.println(Class.forName("java.sql.Date").getProtectionDomain().getCodeSource().getLocation());
    }
}
