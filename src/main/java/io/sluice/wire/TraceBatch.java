package io.sluice.wire;

import io.sluice.model.Message;
import io.sluice.model.Names;
import io.sluice.wire.TraceEntry.Field;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers entries into one message for the trace topic. It belongs to one thread. */
public final class TraceBatch {
    /** How long the first entry waits for others. */
    public static final long GATHER_MS = 200;

    private static final int BODY_LENGTH = 64 << 10;

    /** Even at three bytes each, they fit a message's attributes. */
    private static final int KEYS_LENGTH = 8_000;

    private final StringBuilder body = new StringBuilder();
    private final Set<String> keys = new LinkedHashSet<>();
    private int keysLength;

    public void add(TraceEntry entry) {
        entry.appendTo(body);
        for (String key : List.of(entry.text(Field.ID), entry.text(Field.KEY))) {
            keysLength += !key.isEmpty() && keys.add(key) ? key.length() + 1 : 0;
        }
    }

    public boolean isEmpty() {
        return body.isEmpty();
    }

    public boolean isFull() {
        return body.length() >= BODY_LENGTH || keysLength >= KEYS_LENGTH;
    }

    /** Empties it. Null if no entry has an id or a key, since nothing could find them. */
    public @Nullable Message take() {
        Message message = keys.isEmpty()
                ? null
                : Message.to(Names.TRACES).key(String.join(" ", keys)).body(body.toString());
        body.setLength(0);
        keys.clear();
        keysLength = 0;
        return message;
    }
}
