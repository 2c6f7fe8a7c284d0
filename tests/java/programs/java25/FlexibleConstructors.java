// not-in-a-host: choosing an instance main method is the launcher's job
import java.lang.reflect.AccessFlag;

/** A compact source file, whose classes run statements and set fields before they call super. */
static final List<String> finalized = new CopyOnWriteArrayList<>();

static class Base {
    Base() { IO.println("the superclass sees " + describe()); }

    String describe() { return "nothing"; }
}

static class Early extends Base {
    final String name;
    long count;

    Early(String name, int count) {
        if (count < 0) throw new IllegalArgumentException("before super");
        int parsed;
        try {
            parsed = Integer.parseInt(name);
        } catch (NumberFormatException _) {
            parsed = -1;
        }
        for (int i = 0; i < count; i++) parsed += i;
        this.name = name;
        this.count = switch (parsed) {
            case -1 -> 100;
            default -> parsed;
        };
        Supplier<Base> local = () -> new Base() { @Override String describe() { return "captured " + name; } };
        local.get();
        super();
    }

    Early(Object unnamed) {
        String name = unnamed instanceof String text ? text : "unnamed";
        this(name, 0);
    }

    @Override String describe() { return name + " " + count; }
}

// An object is finalized only if its constructors got as far as Object's.
static class Mortal {
    final String name;

    Mortal(String name) {
        this.name = name;
        if (name.equals("stillborn")) throw new IllegalStateException();
        new Object();
        super();
        if (name.equals("failed")) throw new IllegalStateException();
    }

    @Override @SuppressWarnings("removal") protected void finalize() { finalized.add(name); }
}

@SuppressWarnings("removal")
void main() throws Exception {
    new Early("7", 3);
    new Early(1.5);
    Probe.attempt("negative", () -> new Early("", -1));
    for (String name : List.of("stillborn", "failed", "whole")) Probe.attempt(name, () -> new Mortal(name));
    while (finalized.size() < 2) {
        System.gc();
        System.runFinalization();
    }
    System.gc();
    System.runFinalization();
    IO.println(finalized.stream().sorted().toList());
    for (Class<?> type : List.of(getClass(), Early.class, Early[].class, int.class, Runnable.class, AccessFlag.class)) {
        IO.println(type.getName() + " " + type.accessFlags());
    }
    IO.println(Early.class.getDeclaredField("name").accessFlags());
}
