package recorder;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.*;
import java.util.*;

/** A value as it is now, whatever changes later. */
record Json(String text) {
    static Json of(Object value) { return new Json(write(value)); }

    static Map<String, Object> fields(Object instance) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (Class<?> type = instance.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers())) continue;
                field.setAccessible(true);
                try {
                    fields.put(field.getName(), field.get(instance));
                } catch (IllegalAccessException error) {
                    throw new IllegalStateException(error);
                }
            }
        }
        return fields;
    }

    private static String write(Object value) {
        if (value instanceof Json json) return json.text;
        if (value == null || value instanceof Number || value instanceof Boolean) return String.valueOf(value);
        if (value instanceof Object[] items) return write(Arrays.asList(items));
        if (value instanceof Collection<?> items) return items.stream().map(Json::write).collect(joining(",", "[", "]"));
        if (value instanceof Map<?, ?> map) {
            return map.keySet().stream().map(key -> quoted(key) + ":" + write(map.get(key))).collect(joining(",", "{", "}"));
        }
        if (value instanceof Enum<?> constant) return quoted(constant.name());
        if (value.getClass().getName().startsWith("java.")) return quoted(value);
        // An id in a class of its own counts as just that id.
        Map<String, Object> fields = fields(value);
        return write(fields.size() == 1 ? fields.values().iterator().next() : fields);
    }

    private static String quoted(Object value) {
        return value.toString().chars().mapToObj(unit -> "\\u" + "%04x".formatted(unit)).collect(joining("", "\"", "\""));
    }
}
