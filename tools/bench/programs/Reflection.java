import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** A mapper from rows to beans, behind a dynamic proxy. */
class Reflection implements Callable<Long> {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Column { String value(); }

    public static class Customer {
        @Column("id") private long id;
        @Column("full_name") private String name;
        @Column("age") private int age;

        public int score(int weight) { return age * weight + name.length(); }
    }

    interface Repository { Customer load(Map<String, Object> row); }

    private static Object build(Class<?> type, Map<?, ?> row) throws ReflectiveOperationException {
        Object bean = type.getDeclaredConstructor().newInstance();
        for (Field field : type.getDeclaredFields()) {
            field.setAccessible(true);
            field.set(bean, row.get(field.getAnnotation(Column.class).value()));
        }
        return bean;
    }

    @Override
    public Long call() throws ReflectiveOperationException {
        var repository = (Repository) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Repository.class},
                (proxy, method, arguments) -> build(method.getReturnType(), (Map<?, ?>) arguments[0]));
        Method score = Customer.class.getMethod("score", int.class);
        long sum = 0;
        for (int i = 0; i < 8000; i++) {
            Customer customer = repository.load(Map.of("id", (long) i, "full_name", "name" + i, "age", i % 90));
            for (int weight = 0; weight < 5; weight++) sum += (Integer) score.invoke(customer, weight);
        }
        return sum;
    }
}
