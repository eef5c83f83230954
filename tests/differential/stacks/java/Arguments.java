package org.junit.jupiter.params.provider;

public record Arguments(Object[] values) {
    public static Arguments of(Object... values) { return new Arguments(values); }
}
