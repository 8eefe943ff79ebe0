package io.sluice.admin.body;

import org.jspecify.annotations.Nullable;

/** Forces the election of the replica {@code node}, an address or an id. */
public record ForcedElection(String node, @Nullable String reason) {}
