import java.util.*;
import java.util.concurrent.Callable;

/** A recursive-descent JSON parser, and a printer for what it gives. */
class Json implements Callable<Long> {
    private String text;
    private int at;

    private boolean take(char wanted) {
        while (Character.isWhitespace(text.charAt(at))) at++;
        if (text.charAt(at) != wanted) return false;
        at++;
        return true;
    }

    private Object value() {
        if (take('{')) {
            Map<Object, Object> object = new LinkedHashMap<>();
            for (; !take('}'); take(',')) {
                Object key = value();
                if (!take(':')) throw new IllegalArgumentException("no colon at " + at);
                object.put(key, value());
            }
            return object;
        }
        if (take('[')) {
            List<Object> array = new ArrayList<>();
            for (; !take(']'); take(',')) array.add(value());
            return array;
        }
        if (take('"')) {
            StringBuilder string = new StringBuilder();
            for (char c; (c = text.charAt(at++)) != '"'; ) string.append(c == '\\' ? text.charAt(at++) : c);
            return string.toString();
        }
        int start = at;
        while (",]} ".indexOf(text.charAt(at)) < 0) at++;
        String word = text.substring(start, at);
        return switch (word) {
            case "true", "false" -> Boolean.valueOf(word);
            case "null" -> null;
            default -> Long.valueOf(word);
        };
    }

    private static void print(Object value, StringBuilder out) {
        if (value instanceof Map<?, ?> object) {
            out.append('{');
            object.forEach((key, member) -> print(member, out.append('"').append(key).append("\": ")));
            out.append('}');
        } else if (value instanceof List<?> array) {
            out.append('[');
            for (Object element : array) print(element, out);
            out.append(']');
        } else {
            out.append(value instanceof String string ? '"' + string.replace("\"", "\\\"") + '"' : value);
        }
        out.append(", ");
    }

    @Override
    public Long call() {
        String user = "{\"id\": 81234, \"name\": \"A \\\"quoted\\\" name\", \"tags\": [true, null, -7], \"home\": {\"zip\": 10115}},";
        text = "[" + user.repeat(500) + "]";
        for (int round = 0; round < 10; round++) {
            at = 0;
            StringBuilder out = new StringBuilder();
            print(value(), out);
            text = out.toString();
        }
        return (long) text.hashCode();
    }
}
