package org.axonframework.messaging;

public record MessageType(Class<?> type) {}
