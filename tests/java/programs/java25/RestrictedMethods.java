// grants: trusted
// run: RestrictedMethods
// run: --illegal-native-access=deny RestrictedMethods
// run: --illegal-native-access=allow RestrictedMethods
// run: --illegal-native-access=deny --enable-native-access=ALL-UNNAMED RestrictedMethods
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A trusted guest may call restricted methods as far as its options say. */
@SuppressWarnings("restricted")
public class RestrictedMethods {
    public static void main(String[] arguments) {
        Module module = RestrictedMethods.class.getModule();
        System.out.println("enabled at first: " + module.isNativeAccessEnabled());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment number = arena.allocateFrom(JAVA_INT, 42);
            MemorySegment pointer = arena.allocateFrom(ADDRESS, number);
            MemorySegment bare = pointer.get(ADDRESS, 0);
            Probe.show("reinterpret", () -> bare.reinterpret(4, arena, gone -> System.out.println("cleaned up")).get(JAVA_INT, 0));
            Probe.show("target layout", () -> pointer.get(ADDRESS.withTargetLayout(JAVA_INT), 0).get(JAVA_INT, 0));
            Probe.show("by reflection", () -> MemorySegment.class.getMethod("reinterpret", long.class).invoke(bare, 4).equals(number));
            Probe.attempt("load", () -> System.loadLibrary("missing"));
        }
        System.out.println("enabled at last: " + module.isNativeAccessEnabled());
    }
}
