package io.sluice.client.internal.consume;

import io.sluice.model.Attributes;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is the same in every attempt to deliver a message. Its attributes are decoded only if someone reads them. */
final class Content {
    private final Supplier<Attributes> decoder;
    private final Payload payload;
    private final long storeTimeMs;

    /** Threads that race here decode equal values, whose fields are final. */
    private @Nullable Attributes attributes;

    Content(Supplier<Attributes> decoder, Payload payload, long storeTimeMs) {
        this.decoder = decoder;
        this.payload = payload;
        this.storeTimeMs = storeTimeMs;
    }

    Attributes attributes() {
        Attributes decoded = attributes;
        if (decoded == null) {
            decoded = decoder.get();
            attributes = decoded;
        }
        return decoded;
    }

    Payload payload() {
        return payload;
    }

    long storeTimeMs() {
        return storeTimeMs;
    }

    /** A copy that does not keep the rest of its batch in memory. */
    Content detached() {
        Attributes decoded = attributes();
        return new Content(() -> decoded, payload.detached(), storeTimeMs);
    }
}
