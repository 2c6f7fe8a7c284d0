import static java.lang.reflect.Modifier.ABSTRACT;
import static java.lang.reflect.Modifier.FINAL;
import static java.lang.reflect.Modifier.INTERFACE;
import static java.lang.reflect.Modifier.PRIVATE;
import static java.lang.reflect.Modifier.PROTECTED;
import static java.lang.reflect.Modifier.PUBLIC;
import static java.lang.reflect.Modifier.STATIC;

import java.lang.invoke.MethodHandles;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Who may name a class, use a member or extend a type: packages, nests, sealing and modules. */
// stress-interval: 50000
public class AccessControl {
    static void report(String label, Probe.Action action) {
        String outcome = "allowed";
        try {
            action.run();
        } catch (Throwable refusal) {
            outcome = refusal.toString().replaceAll("@(0x)?\\p{XDigit}+|/0x\\p{XDigit}+", "");
        }
        System.out.println(label + ": " + outcome);
    }

    static Assembler user(String name, String code) {
        return new Assembler(name).method(PUBLIC | STATIC, "run()V", code + ", return");
    }

    /** Runs the first class. */
    static void attempt(String label, Assembler... classes) {
        report(label, () -> new MemoryLoader(null, classes).run(classes[0].name.replace('/', '.')));
    }

    static Assembler owner(int flags) {
        return new Assembler("a/Owner").constructor(PUBLIC).field(flags | STATIC, "shared", "I")
                .field(flags, "own", "I").method(flags | STATIC, "call()V", "return");
    }

    static void members() {
        for (int flags : new int[] {PUBLIC, PROTECTED, 0, PRIVATE}) {
            for (String code : List.of("getstatic a/Owner shared I", "invokestatic a/Owner call ()V")) {
                attempt(flags + " same package", user("a/User", code), owner(flags));
                attempt(flags + " other package", user("b/User", code), owner(flags));
                attempt(flags + " subclass", user("b/User", code).extend("a/Owner"), owner(flags));
                report(flags + " same name, other loader", () ->
                        new MemoryLoader(new MemoryLoader(null, owner(flags)), user("a/User", code)).run("a.User"));
            }
        }
        attempt("protected through a sibling", user("b/User", "aconst_null, getfield b/Sibling own I").extend("a/Owner"),
                owner(PROTECTED), new Assembler("b/Sibling").extend("a/Owner"));
        attempt("array clone", user("User", "iconst_0, newarray 10, invokevirtual [I clone ()Ljava/lang/Object;"));
        for (String type : List.of("a/Hidden", "[[La/Hidden;")) {
            for (String user : List.of("a/User", "b/User")) {
                attempt(user + " names " + type, user(user, "ldc_w " + type), new Assembler("a/Hidden").access(0));
            }
        }
    }

    static void nests() {
        String code = "invokestatic a/Owner call ()V";
        attempt("nestmate", user("a/User", code).classes("NestHost", "a/Owner"),
                owner(PRIVATE).classes("NestMembers", "a/User"));
        attempt("too old for nests", user("a/User", code).version(54).classes("NestHost", "a/Owner"),
                owner(PRIVATE).classes("NestMembers", "a/User"));
        for (String[] names : new String[][] {{"a/User", "a/Owner", "a/Other"}, {"b/User", "a/Owner", "b/User"},
                {"a/User", "a/Missing", "a/User"}}) {
            MemoryLoader loader = new MemoryLoader(null, user(names[0], code).classes("NestHost", names[1]),
                    owner(PRIVATE).classes("NestMembers", names[2]));
            String user = names[0].replace('/', '.');
            Probe.attempt("false claim " + List.of(names), () -> loader.run(user));
            Probe.show("its host", () -> loader.loadClass(user).getNestHost());
        }
    }

    static void supertypes() {
        Assembler sealed = new Assembler("a/Base").classes("PermittedSubclasses", "a/User", "b/User");
        attempt("final class", user("User", "nop").extend("java/lang/String"));
        attempt("hidden superclass", user("b/User", "nop").extend("a/Base"), new Assembler("a/Base").access(ABSTRACT));
        attempt("hidden interface", user("b/User", "nop").implement("a/Base"),
                new Assembler("a/Base").access(INTERFACE | ABSTRACT));
        attempt("permitted", user("a/User", "nop").extend("a/Base"), sealed);
        attempt("not permitted", user("a/Other", "nop").extend("a/Base"), sealed);
        attempt("permitted, not public, elsewhere", user("b/User", "nop").access(0).extend("a/Base"), sealed);
        report("permitted, other loader", () -> new MemoryLoader(new MemoryLoader(null, sealed),
                user("a/User", "nop").extend("a/Base")).run("a.User"));
        attempt("sealed interface", user("User", "nop").implement("java/lang/constant/ConstantDesc"));
        for (int fixed : new int[] {PUBLIC, 0, PRIVATE, PUBLIC | STATIC}) {
            for (String user : List.of("a/User", "b/User")) {
                attempt(user + " overrides final " + fixed,
                        user(user, "nop").extend("a/Base").method(PUBLIC, "f()V", "return"),
                        new Assembler("a/Base").method(fixed | FINAL, "f()V", "return"));
            }
        }
    }

    static void unsafeIsOutOfReach() {
        String unsafe = "jdk/internal/misc/Unsafe";
        String get = "invokestatic " + unsafe + " getUnsafe ()L" + unsafe + ";";
        attempt("getUnsafe", user("User", get));
        attempt("from an old class", user("User", get).version(45));
        attempt("from its package", user("jdk/internal/misc/User", get));
        attempt("an array of it", user("User", "iconst_0, anewarray " + unsafe));
        attempt("internal interface", user("User", "nop").implement("jdk/internal/access/JavaLangAccess"));
        for (String base : List.of("MagicAccessorImpl", "MethodAccessorImpl", "SerializationConstructorAccessorImpl")) {
            Probe.attempt("extends " + base, () -> new MemoryLoader(null,
                    user("jdk/internal/reflect/User", get).extend("jdk/internal/reflect/" + base))
                    .run("jdk.internal.reflect.User"));
        }
        Probe.attempt("reflection", () -> Class.forName(unsafe.replace('/', '.')).getMethod("getUnsafe").invoke(null));
        Probe.attempt("lookup", () -> MethodHandles.lookup().findClass(unsafe.replace('/', '.')));
        Probe.attempt("private lookup", () -> MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup()));
        Probe.attempt("defined under java, without a name", () -> new ClassLoader() {
            final byte[] bytes = new Assembler("java/lang/Fake").toBytes();
            { defineClass(null, bytes, 0, bytes.length); }
        });
        Probe.attempt("answered with another class", () -> Class.forName("Wanted", false, new ClassLoader() {
            @Override public Class<?> loadClass(String name) { return String.class; }
        }));
        // A hidden class that shares a name with another must not pass for it.
        Probe.attempt("hidden namesake", () -> MethodHandles.lookup().defineHiddenClass(
                new Assembler("Probe").method(0, "cast()LProbe;", "aload_0, areturn").toBytes(), true));
    }

    static ModuleLayer.Controller defineLayer(ClassLoader loader, ModuleDescriptor... descriptors) {
        Set<ModuleReference> modules = new HashSet<>();
        for (ModuleDescriptor descriptor : descriptors) {
            modules.add(new ModuleReference(descriptor, null) {
                @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
            });
        }
        ModuleFinder finder = new ModuleFinder() {
            @Override public Set<ModuleReference> findAll() { return modules; }
            @Override public Optional<ModuleReference> find(String name) {
                return modules.stream().filter(module -> module.descriptor().name().equals(name)).findAny();
            }
        };
        ModuleLayer boot = ModuleLayer.boot();
        return ModuleLayer.defineModules(boot.configuration().resolve(finder, ModuleFinder.of(), Set.of("home", "guest")),
                List.of(boot), name -> loader);
    }

    static void modules() {
        for (String export : List.of("none", "all", "guest", "other", "open", "later")) {
            for (boolean reads : new boolean[] {true, false}) {
                ModuleDescriptor.Builder home = ModuleDescriptor.newModule("home").packages(Set.of("a"));
                ModuleDescriptor.Builder guest = ModuleDescriptor.newModule("guest").exports("b");
                switch (export) {
                    case "all" -> home.exports("a");
                    case "open" -> home.opens("a");
                    case "guest", "other" -> home.exports("a", Set.of(export));
                    default -> { }
                }
                if (reads) guest.requires("home");
                String code = "invokestatic a/Owner call ()V";
                MemoryLoader loader = new MemoryLoader(null, owner(PUBLIC), user("b/User", code), user("Unnamed", code),
                        user("b/Outward", "ldc_w Unnamed"));
                ModuleLayer.Controller controller = defineLayer(loader, home.build(), guest.build());
                Module guestModule = controller.layer().findModule("guest").get();
                if (export.equals("later")) {
                    controller.addExports(controller.layer().findModule("home").get(), "a", guestModule);
                    controller.addReads(guestModule, loader.getUnnamedModule());
                }
                for (String user : List.of("b.User", "Unnamed", "b.Outward")) {
                    report("exports " + export + ", reads " + reads + ", " + user, () -> loader.run(user));
                }
            }
        }
    }

    public static void main(String[] args) {
        members();
        nests();
        supertypes();
        unsafeIsOutOfReach();
        modules();
    }
}
