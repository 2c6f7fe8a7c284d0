import java.lang.reflect.Array;
import java.lang.reflect.Modifier;

/** Receivers and arguments with which a mutant's method gets some way. */
class Samples {
    static Object of(Class<?> type) throws ReflectiveOperationException {
        if (type == int.class || type == long.class || type == double.class) return 3;
        if (type.isPrimitive()) return Array.get(Array.newInstance(type, 1), 0);
        if (type.isArray()) return Array.newInstance(type.getComponentType(), 3);
        if (type.isInstance("")) return "12";
        if (type.getClassLoader() == null || Modifier.isAbstract(type.getModifiers())) return null;
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return ((sun.misc.Unsafe) field.get(null)).allocateInstance(type);
    }
}
