// run: Assertions
// run: -ea -Dgreeting=a=b Assertions "two words" "" é
// run: -ea -da:Assertions Assertions
// run: -ea:... -esa Assertions
// run: -ea:Assertions$Nested -ea:java.util... -da:java.util.HashMap Assertions
import java.util.*;

/** Assertion switches, properties and arguments reach the program. */
public class Assertions {
    static class Nested {}

    public static void main(String[] args) {
        for (Class<?> type : List.of(Assertions.class, Nested.class, Probe.class, String.class, HashMap.class,
                TreeMap.class, java.util.concurrent.Future.class))
            System.out.println(type.getName() + " " + type.desiredAssertionStatus());
        Probe.attempt("assert", () -> { assert args == null; });
        System.out.println(System.getProperty("greeting") + " " + List.of(args));
    }
}
