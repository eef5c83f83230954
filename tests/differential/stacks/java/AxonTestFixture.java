package org.axonframework.test.fixture;

import java.util.List;
import recorder.Chain;

/** Axon 5's fixture, which here only records. */
public class AxonTestFixture {
    private Chain chain;
    private String part;

    public static AxonTestFixture with(Object configurer) { return new AxonTestFixture(); }

    public AxonTestFixture given() { chain = new Chain(); part = "given"; return this; }
    public AxonTestFixture when() { part = "when"; return this; }
    public AxonTestFixture then() { part = "then"; return this; }
    public AxonTestFixture noPriorActivity() { return this; }
    public AxonTestFixture success() { return this; }
    public AxonTestFixture noEvents() { return this; }
    public AxonTestFixture event(Object event) { return events(event); }
    public AxonTestFixture command(Object command) { return events(command); }
    public AxonTestFixture events(List<?> events) { return events(events.toArray()); }
    public AxonTestFixture events(Object... events) { chain.add(part, events); return this; }

    public AxonTestFixture exception(Class<?> type, String text) {
        chain.error.addAll(List.of(type.getSimpleName(), text));
        return this;
    }
}
