import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Calls the changed method of a mutant that passes the verifier, until it is optimised. */
public class RunMutant {
    static final int CALLS = 900;
    static Map<String, byte[]> files;
    static boolean ran;

    static void open(String jar) throws IOException { files = LinkAll.read(List.of(jar), 49); }

    static void call(Class<?> type, Executable target) throws ReflectiveOperationException {
        List<Object> arguments = new ArrayList<>();
        for (Class<?> parameter : target.getParameterTypes()) arguments.add(Samples.of(parameter));
        Object receiver = Samples.of(type);
        target.setAccessible(true);
        for (int i = 0; i < CALLS; i++) {
            try {
                if (target instanceof Method method) method.invoke(receiver, arguments.toArray());
                if (target instanceof Constructor<?> maker) maker.newInstance(arguments.toArray());
            } catch (InvocationTargetException thrown) {
                if (thrown.getCause() instanceof Error) break;
            }
            ran = true;
        }
    }

    static boolean run(int seed) {
        ran = false;
        LinkAll.withMutant(files, seed, (name, mutant, loader) -> {
            try {
                Class<?> type = Class.forName(name, true, loader);
                boolean constructs = mutant.method().equals("<init>");
                for (Executable target : constructs ? type.getDeclaredConstructors() : type.getDeclaredMethods()) {
                    if (constructs || target.getName().equals(mutant.method())) call(type, target);
                }
            } catch (ReflectiveOperationException | RuntimeException | Error refusal) {
                // Anything but a crash will do.
            }
        });
        return ran;
    }
}
