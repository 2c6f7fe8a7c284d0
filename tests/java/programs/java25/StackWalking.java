import static java.lang.StackWalker.Option.DROP_METHOD_INFO;
import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;
import static java.lang.StackWalker.Option.SHOW_REFLECT_FRAMES;

import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** StackWalker with each option, over stacks that take several batches. */
public class StackWalking {
    static Object below(int depth, Probe.Question question) throws Throwable {
        return depth == 0 ? question.ask() : below(depth - 1, question);
    }

    static Class<?> caller() { return StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass(); }

    static void walk(Set<StackWalker.Option> options, Function<StackFrame, Object> part) throws Exception {
        Probe.Question question = () -> StackWalker.getInstance(options).walk(frames -> frames.map(part).toList());
        StackWalking.class.getDeclaredMethod("show", Probe.Question.class).invoke(null, question);
    }

    static void show(Probe.Question question) { Probe.show("frames", question); }

    public static void main(String[] arguments) throws Throwable {
        walk(Set.of(), frame -> frame + " " + frame.getByteCodeIndex());
        walk(Set.of(SHOW_REFLECT_FRAMES), StackFrame::toStackTraceElement);
        walk(Set.of(RETAIN_CLASS_REFERENCE), frame -> frame.getMethodType() + frame.getMethodName() + frame.getDescriptor());
        walk(Set.of(), StackFrame::getDeclaringClass);
        walk(Set.of(DROP_METHOD_INFO), StackFrame::getClassName);
        walk(Set.of(DROP_METHOD_INFO), StackFrame::getMethodName);
        walk(Set.of(DROP_METHOD_INFO, RETAIN_CLASS_REFERENCE), StackFrame::getDeclaringClass);
        for (int depth : new int[] {0, 3, 4, 5, 6, 20, 300}) {
            System.out.println(below(depth, () -> StackWalker.getInstance().walk(frames -> frames.count()) + " "
                    + StackWalker.getInstance(Set.of(DROP_METHOD_INFO), 2).walk(frames -> frames.count())));
        }
        Supplier<Class<?>> reference = StackWalking::caller;
        System.out.println(reference.get() + " " + StackWalking.class.getDeclaredMethod("caller").invoke(null) + " "
                + MethodHandles.lookup().findStatic(StackWalking.class, "caller", MethodType.methodType(Class.class)).invoke());
    }
}
