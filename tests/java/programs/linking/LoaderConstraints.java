import static java.lang.reflect.Modifier.ABSTRACT;
import static java.lang.reflect.Modifier.INTERFACE;
import static java.lang.reflect.Modifier.PUBLIC;
import static java.lang.reflect.Modifier.STATIC;

import java.util.List;

/** Two loaders that each have a class named Value must never exchange one. */
// stress-interval: 20000
public class LoaderConstraints {
    static final String TAKE = "take(I[LValue;)V";

    static MemoryLoader library() {
        return new MemoryLoader(null, new Assembler("Value"),
                new Assembler("Library").constructor(PUBLIC).field(PUBLIC | STATIC, "value", "LValue;")
                        .method(PUBLIC | STATIC, "give()LValue;", "aconst_null, areturn")
                        .method(PUBLIC, TAKE, "return"),
                new Assembler("Service").access(PUBLIC | INTERFACE | ABSTRACT).method(PUBLIC | ABSTRACT, TAKE, null));
    }

    static Assembler user(String code) {
        return new Assembler("User").method(PUBLIC | STATIC, "run()V", code + ", return");
    }

    /** The steps, in order: L and U load Value in the library's and the user's loader, and R runs. */
    static void attempt(String label, Assembler... classes) {
        for (String steps : List.of("LUR", "LRU", "URL", "RLU", "RUL", "shared")) {
            MemoryLoader library = library();
            MemoryLoader user = new MemoryLoader(library, classes);
            if (!steps.equals("shared")) user.add("Value", new Assembler("Value").toBytes());
            for (char step : steps.replace("shared", "RLU").toCharArray()) {
                Probe.attempt(label + ' ' + steps + ' ' + step, () -> {
                    if (step == 'R') {
                        user.run("User");
                    } else {
                        Class.forName("Value", false, step == 'L' ? library : user);
                    }
                });
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        String call = "invokestatic Library give ()LValue;";
        attempt("field", user("getstatic Library value LValue;"));
        attempt("method", user(call));
        Assembler starter = user("new Sub");
        attempt("override", starter, new Assembler("Sub").extend("Library").method(PUBLIC, TAKE, "return"));
        attempt("no override", starter, new Assembler("Sub").extend("Library"));
        attempt("implementation", starter, new Assembler("Sub").implement("Service").method(PUBLIC, TAKE, "return"));
        Assembler own = new Assembler("Own").access(PUBLIC | INTERFACE | ABSTRACT);
        attempt("inherited implementation", starter, own.method(PUBLIC | ABSTRACT, TAKE, null),
                new Assembler("Sub").extend("Library").implement("Own"));

        // Siblings are tied through the library, even after some of them are unloaded.
        MemoryLoader library = library();
        MemoryLoader[] users = new MemoryLoader[20];
        for (int i = 0; i < users.length; i++) {
            users[i] = new MemoryLoader(library, user(call), new Assembler("Value"));
            users[i].run("User");
        }
        java.util.Arrays.fill(users, 2, users.length, null);
        System.gc();
        Probe.attempt("first sibling", () -> Class.forName("Value", false, users[0]));
        Probe.attempt("second sibling", () -> Class.forName("Value", false, users[1]));
    }
}
