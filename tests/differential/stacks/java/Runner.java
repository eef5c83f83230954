package recorder;

import java.lang.reflect.*;
import java.util.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

/** Runs the tests of the classes that it is given as JUnit would, and prints each chain as a line of JSON. */
public class Runner {
    public static void main(String[] classNames) throws Exception {
        for (String name : classNames) runClass(Class.forName(name));
    }

    private static void runClass(Class<?> type) throws Exception {
        for (Method test : type.getDeclaredMethods()) {
            if (!test.isAnnotationPresent(Test.class) && !test.isAnnotationPresent(ParameterizedTest.class)) continue;
            for (Object[] row : rows(test)) {
                Object instance = instanceOf(type);
                open(test).invoke(instance, row);
                Chain.STARTED.forEach(chain -> System.out.println(chain.asJson(test.getName()).text()));
                Chain.STARTED.clear();
            }
        }
        for (Class<?> inner : type.getDeclaredClasses()) {
            if (inner.isAnnotationPresent(Nested.class)) runClass(inner);
        }
    }

    private static Object instanceOf(Class<?> type) throws Exception {
        Object[] outer = type.isMemberClass() ? new Object[] {instanceOf(type.getEnclosingClass())} : new Object[0];
        Object instance = open(type.getDeclaredConstructors()[0]).newInstance(outer);
        setUp(type, instance);
        return instance;
    }

    private static void setUp(Class<?> type, Object instance) throws Exception {
        if (type == Object.class) return;
        setUp(type.getSuperclass(), instance);
        for (Method method : type.getDeclaredMethods()) {
            if (method.isAnnotationPresent(BeforeEach.class)) open(method).invoke(instance);
        }
    }

    private static List<Object[]> rows(Method test) throws Exception {
        ValueSource values = test.getAnnotation(ValueSource.class);
        if (values != null) return IntStream.of(values.ints()).mapToObj(value -> new Object[] {value}).toList();
        CsvSource csv = test.getAnnotation(CsvSource.class);
        if (csv != null) return Stream.of(csv.value()).map(line -> cells(line, test.getParameterTypes())).toList();
        MethodSource source = test.getAnnotation(MethodSource.class);
        if (source == null) return Collections.singletonList(new Object[0]);
        Stream<?> rows = (Stream<?>) open(test.getDeclaringClass().getDeclaredMethod(source.value())).invoke(null);
        return rows.map(row -> ((Arguments) row).values()).toList();
    }

    private static Object[] cells(String line, Class<?>[] types) {
        String[] cells = line.split(", *");
        return IntStream.range(0, cells.length).mapToObj(n -> types[n] == int.class ? Integer.valueOf(cells[n]) : cells[n]).toArray();
    }

    private static <T extends AccessibleObject> T open(T member) {
        member.setAccessible(true);
        return member;
    }
}
