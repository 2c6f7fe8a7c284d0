import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** The guest's half of the class file target. Each mutant has a loader of its own. */
public class Mutants extends ClassLoader {
    private static Class<?> mutant;

    private Mutants() { super(null); }

    /** The class file of a seed, or null. */
    static native byte[] seed(String name);

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = seed(name);
        if (bytes == null) throw new ClassNotFoundException(name);
        return defineClass(name, bytes, 0, bytes.length);
    }

    static Class<?> define(byte[] bytes) {
        return mutant = new Mutants().defineClass(null, bytes, 0, bytes.length);
    }

    /** Calls the methods of that name. Anything but a crash will do. */
    static void run(String name) throws ReflectiveOperationException {
        boolean constructs = name.equals("<init>");
        Class.forName(mutant.getName(), true, mutant.getClassLoader());
        for (Executable target : constructs ? mutant.getDeclaredConstructors() : mutant.getDeclaredMethods()) {
            if (!constructs && !target.getName().equals(name)) continue;
            List<Object> arguments = new ArrayList<>();
            for (Class<?> parameter : target.getParameterTypes()) arguments.add(Samples.of(parameter));
            target.setAccessible(true);
            if (target instanceof Method method) method.invoke(Samples.of(mutant), arguments.toArray());
            if (target instanceof Constructor<?> maker) maker.newInstance(arguments.toArray());
        }
    }

    /** Reads the attributes that only reflection reads. */
    static void reflect() {
        mutant.getAnnotations();
        mutant.toGenericString();
        mutant.getRecordComponents();
        mutant.getPermittedSubclasses();
        mutant.getNestMembers();
        mutant.getDeclaredClasses();
        mutant.getEnclosingMethod();
        mutant.getSimpleName();
        for (var field : mutant.getDeclaredFields()) field.getAnnotations();
        for (Method method : mutant.getDeclaredMethods()) {
            method.getParameters();
            method.getAnnotations();
            method.getDefaultValue();
        }
    }
}
