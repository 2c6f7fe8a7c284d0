import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;

/** Hand-written iterators, stacked on those of several collections. */
class Iterators implements Callable<Long> {
    static <T, R> Iterable<R> map(Iterable<T> source, Function<T, R> function) {
        return () -> new Iterator<>() {
            final Iterator<T> inner = source.iterator();

            @Override public boolean hasNext() { return inner.hasNext(); }
            @Override public R next() { return function.apply(inner.next()); }
        };
    }

    static <T> Iterable<T> flatten(Iterable<? extends Iterable<T>> parts) {
        return () -> new Iterator<>() {
            final Iterator<? extends Iterable<T>> outer = parts.iterator();
            Iterator<T> inner = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!inner.hasNext() && outer.hasNext()) inner = outer.next().iterator();
                return inner.hasNext();
            }

            @Override
            public T next() {
                if (!hasNext()) throw new NoSuchElementException();
                return inner.next();
            }
        };
    }

    @Override
    public Long call() {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < 500; i++) names.add("name" + i);
        List<Collection<String>> parts = List.of(names, new LinkedList<>(names), new LinkedHashSet<>(names),
                new TreeSet<>(names), new ArrayDeque<>(names), Collections.unmodifiableList(names));
        long sum = 0;
        for (int round = 0; round < 100; round++) {
            for (int length : map(flatten(parts), String::length)) sum = sum * 3 + length;
        }
        return sum;
    }
}
