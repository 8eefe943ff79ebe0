package io.sluice.admin.body;

import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.PutQuota;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sets a quota, in messages and bytes a second. A rate that is left out has no limit. */
public record QuotaChange(
        @Nullable Long messagesPerSecond,
        @Nullable Long bytesPerSecond,
        @Nullable String reason) {
    public PutQuota toCommand(String name, @Nullable Long expectedVersion, RequestContext requestContext) {
        long messages = Objects.requireNonNullElse(messagesPerSecond, 0L);
        long bytes = Objects.requireNonNullElse(bytesPerSecond, 0L);
        if (messages == 0 && bytes == 0) {
            throw new BadField("messagesPerSecond", "Give 'messagesPerSecond', 'bytesPerSecond' or both.");
        }
        return new PutQuota(name, messages, bytes, expectedVersion, requestContext);
    }
}
