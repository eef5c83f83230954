package org.axonframework.test.aggregate;

import java.util.List;
import recorder.Chain;

/** Axon 4's fixture, which here only records. */
public class AggregateTestFixture<T> {
    private Chain chain;

    public AggregateTestFixture(Class<T> aggregate) {}

    public AggregateTestFixture<T> givenNoPriorActivity() { return given(); }
    public AggregateTestFixture<T> given(List<?> events) { return given(events.toArray()); }
    public AggregateTestFixture<T> given(Object... events) { chain = new Chain(); return andGiven(events); }
    public AggregateTestFixture<T> andGiven(Object... events) { chain.add("given", events); return this; }
    public AggregateTestFixture<T> when(Object command) { chain.add("when", command); return this; }
    public AggregateTestFixture<T> expectSuccessfulHandlerExecution() { return this; }
    public AggregateTestFixture<T> expectEvents(Object... events) { chain.add("then", events); return this; }
    public AggregateTestFixture<T> expectNoEvents() { return this; }
    public AggregateTestFixture<T> expectException(Class<?> type) { chain.error.add(type.getSimpleName()); return this; }
    public AggregateTestFixture<T> expectExceptionMessage(String text) { chain.error.add(text); return this; }
}
