import java.nio.file.Files;
import java.nio.file.Path;

/** Programs that tier_test.py watches being compiled. The argument picks one. */
public class Tiers {
    static class Animal { int legs() { return 4; } }
    static class Bird extends Animal { @Override int legs() { return 2; } }

    static int step(int x) { return x < 0 ? -x * 3 : x + 1; }

    static long heat(int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) sum += step(i);
        return sum;
    }

    static Animal pet = new Animal();

    static void adopt() throws Exception {
        pet = (Animal) Class.forName("Tiers$Bird").getDeclaredConstructor().newInstance();
    }

    /** The frame is in machine code that has inlined legs, when its callee loads an override. */
    static long countLegs(int turns, int turnToAdopt, Adopter adopter) throws Exception {
        long sum = 0;
        for (int i = 0; i < turns; i++) {
            adopter.adoptIf(i == turnToAdopt);
            sum += pet.legs();
        }
        return sum;
    }

    static class Adopter {
        // Reflection keeps the branch out of the caller, which therefore takes no exit of its own.
        void adoptIf(boolean now) throws Exception { Adopter.class.getDeclaredMethod("act", boolean.class).invoke(this, now); }

        void act(boolean now) throws Exception { if (now) adopt(); }
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "hot" -> System.out.println("sum " + heat(0, 1_000_000));
            case "turn" -> System.out.println("sum " + (heat(0, 50_000) + heat(-50_000, 0)));
            case "override" -> System.out.println("sum " + countLegs(50_000, 40_000, new Adopter()));
            case "maps" -> {
                heat(0, 1_000_000);
                System.out.print(Files.readString(Path.of("/proc/self/maps")));
            }
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }
}
