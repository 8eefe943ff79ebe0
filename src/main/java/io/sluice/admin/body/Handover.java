package io.sluice.admin.body;

import org.jspecify.annotations.Nullable;

/** Hands a broker over to the replica {@code to}, an address or an id. The default is the first in-sync replica. */
public record Handover(@Nullable String to, @Nullable String reason) {}
