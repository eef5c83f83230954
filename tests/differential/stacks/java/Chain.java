package recorder;

import java.util.*;
import org.axonframework.eventhandling.GenericEventMessage;

/** What one given/when/then was given. */
public class Chain {
    static final List<Chain> STARTED = new ArrayList<>();

    public final List<String> error = new ArrayList<>();
    private final Map<String, List<Object>> parts =
        Map.of("given", new ArrayList<>(), "when", new ArrayList<>(), "then", new ArrayList<>());

    public Chain() { STARTED.add(this); }

    public void add(String part, Object... messages) {
        for (Object message : messages) {
            Object payload = message instanceof GenericEventMessage wrapped ? wrapped.payload() : message;
            parts.get(part).add(List.of(payload.getClass().getSimpleName(), Json.of(Json.fields(payload))));
        }
    }

    Json asJson(String test) {
        Map<String, Object> all = new HashMap<>(parts);
        all.put("test", test);
        if (!error.isEmpty()) all.put("error", error);
        return Json.of(all);
    }
}
