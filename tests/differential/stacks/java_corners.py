"""Java that is easy to evaluate wrongly. Each piece leaves its result in `value`."""

PRELUDE = """
import java.math.*;
import java.time.*;
import java.util.*;
import java.util.stream.*;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.Test;

record Noted(Object value) {}
record Rest() {}
enum Coin { PENNY; public String toString() { return "1p"; } }
class Box { int width = 1; double height = 3; static int made = 0; Box() { made++; } }
interface Named { default String name() { return "interface"; } }
class Top { public String name() { return "top"; } String tag = "top"; String tag() { return tag; } }
class Middle extends Top {}
class Bottom extends Middle implements Named {}
class Hiding extends Top { String tag = "hiding"; }

record Bag(List<Integer> items, int size) { Bag { items = List.copyOf(items); } }
class Counter { private int count; int next() { return ++count; } }
class Tally { int count; Tally() {} void setCount(int count) { this.count = count * 2; } }

class CornersTest {
    static int checked(int number) { if (number < 0) throw new IllegalStateException(); return number; }
    static double sum(double... all) { return all[0] / 2; }
    static String first(String text) { return "text"; }
    static String first(String... texts) { return "texts"; }
    static List<Integer> tidied() { var all = new ArrayList<Integer>(); try { return all; } finally { all.add(1); } }
    static final double HALF_OF = 5;
    static double five() { return 5; }
    static int count(Object... all) { return all.length; }
    static String kind(long number) { return "long"; }
    static String kind(double number) { return "double"; }
    static String kind(Object other) { return "object"; }
    static String kind(String text) { return "text"; }
    static boolean unseen() { return Math.random() < 2; }
"""

KNOWN = [
    "value = List.of(-7 / 2, -7 % 3, 010, 0x1F, 0b11, 1_000L, 1e3, -7.5 % 2);",
    "value = 9007199254740993L / 1;",
    "double d = 5; value = d / 2;",
    "double d; d = 5; value = d / 2;",
    "value = List.of(HALF_OF / 2, five() / 2, new Box().height / 2);",
    "Box box = new Box(); box.height = 7; value = box.height / 2;",
    "double[] all = {1, 3}; value = all[1] / 2;",
    "value = 0; for (double d : new int[] {3}) value = d / 2;",
    "int n = 7; n *= 0.5; value = n;",
    "int n = 1; value = List.of(n++, n++, ++n, n--);",
    "int n = 1; n += n++; value = n;",
    "value = 1 + 2 + \"a\" + 1 + 2 + null + true + 1.0 + 'c';",
    r'value = "a\tb\u00e9\101\\n";',
    'value = """\n    a\n      b""";',
    'value = """\n    a\n\n      b\n  """;',
    "value = List.of(count(), count(1, 2), count(new Object[] {1, 2}), count(List.of(1, 2)));",
    'String[] all = {"a", "b"}; value = List.of(List.of(all), Arrays.asList(all), Stream.of(all).toList());',
    "value = Arrays.asList(List.of(1, 2));",
    'value = List.of(kind("a"), kind(1.5), kind(new Rest()));',
    "value = new Bottom().name();",
    'value = BigDecimal.ONE.add(new BigDecimal("0.10")).toString();',
    'value = Instant.parse("2026-01-02T03:04:05Z");',
    "int n = 'a'; value = n;",
    'value = "" + new BigDecimal(0.1);',
    "var all = new ArrayList<>(List.of(1)); value = new Bag(all, 1); all.add(2);",
    "var tally = new Tally(); tally.setCount(2); value = tally.count;",
    "value = sum(5);",
    'value = List.of(first("a"), first("a", "b"));',
    "value = tidied();",
    'value = "%s-%d".formatted("a", 1) + String.valueOf(2) + "b".repeat(2);',
    'value = "ab".length() + "\\uD83D\\uDE00".length();',
    "int[] all = {1, 2}; all[0] += 4; value = List.of(all[0], all.length);",
    "value = 5 / 2 * 2.0 + (double) 5 / 2;",
    "value = Coin.PENNY.name();",
    "var all = new ArrayList<>(List.of(1)); var copy = List.copyOf(all); all.add(2); value = copy;",
]

UNKNOWN = [
    "value = 'a' + 1;",
    "value = (char) 97;",
    "value = (byte) 200;",
    'value = "" + 1e7;',
    'value = "" + Coin.PENNY;',
    'value = "" + LocalDateTime.of(2026, 1, 2, 3, 4);',
    "value = new Hiding().tag();",
    'value = new ArrayList<>(Set.of("a", "b", "c"));',
    'var all = new HashSet<String>(); all.add("b"); all.add("a"); value = all.stream().toList();',
    'value = new ArrayList<>(Map.of("b", 1, "a", 2).values());',
    "var all = new ArrayList<>(List.of(1, 2)); all.remove(0); value = all;",
    "var all = new ArrayList<>(List.of(1, 2)); Collections.reverse(all); value = all;",
    "var all = new ArrayList<Integer>(); Stream.of(2, 1).sorted().forEach(all::add); value = all;",
    "var all = new ArrayList<Integer>() {{ add(1); }}; value = all;",
    "var all = new ArrayList<Integer>(); (unseen() ? all : new ArrayList<Integer>()).add(1); value = all;",
    "int n = 1; switch (2) { case 2: n = 2; break; default: n = 3; } value = n;",
    "int n = 0; do { n++; } while (n < 3); value = n;",
    "int n = 0; outer: for (;;) { for (;;) { n++; break outer; } } value = n;",
    "int n = 0; while (n < 3) { if (unseen()) break; n++; } value = n;",
    'int n = 1; try { Integer.parseInt("x"); n = 2; } catch (RuntimeException error) {} value = n;',
    "value = 30 * 24 * 60 * 60 * 1000;",
    'var text = new StringBuilder("a"); text.append("b"); value = text.toString();',
    "value = new Counter().next();",
    'value = Optional.of("a").toString().length() > 0 ? Math.abs(1) : 0;',
    "var all = new HashSet<Integer>(); value = all.add(1) && all.add(1);",
]
