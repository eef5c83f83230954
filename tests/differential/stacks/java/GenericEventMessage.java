package org.axonframework.eventhandling;

import org.axonframework.messaging.MessageType;

/** With the constructors of both Axon 4 and Axon 5. */
public record GenericEventMessage(MessageType type, Object payload) {
    public GenericEventMessage(Object payload) { this(null, payload); }
    public static GenericEventMessage asEventMessage(Object payload) { return new GenericEventMessage(payload); }
}
