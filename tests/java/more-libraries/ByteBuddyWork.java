// jars: byte-buddy asm-all
// run: -Dnet.bytebuddy.experimental=true ByteBuddyWork
// grants: trusted
// stress-interval: 20000
import static net.bytebuddy.matcher.ElementMatchers.named;

import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.dynamic.loading.ClassInjector;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.implementation.FixedValue;

/** Injects generated classes into the application's own loader, which Byte Buddy opens with Unsafe. */
public class ByteBuddyWork {
    static class Greeter {
        public Greeter() {}

        String greet() {
            return "plain";
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(ClassInjector.UsingUnsafe.isAvailable() + " " + ClassInjector.UsingReflection.isAvailable());
        ClassLoader loader = Greeter.class.getClassLoader();
        inject("ByUnsafe", loader, new ClassLoadingStrategy.ForUnsafeInjection());
        inject("ByReflection", loader, ClassLoadingStrategy.Default.INJECTION);
    }

    /** Only a class of the same loader can override a method that is private to its package. */
    static void inject(String name, ClassLoader loader, ClassLoadingStrategy<ClassLoader> strategy) throws Exception {
        Greeter made = new ByteBuddy(ClassFileVersion.JAVA_V11).subclass(Greeter.class).name(name)
                .method(named("greet")).intercept(FixedValue.value("hello from " + name))
                .make().load(loader, strategy).getLoaded().getConstructor().newInstance();
        System.out.println(made.greet() + " " + (Class.forName(name) == made.getClass()));
    }
}
