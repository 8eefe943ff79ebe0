package io.sluice.wire.call;

import io.sluice.wire.Consumption;

/**
 * Asks for a queue back. Nothing more is sent under this token. The member answers with a {@link Commit} that releases
 * the queue; if it has not after {@link Consumption#MAX_REVOKE_MS}, or the longer time that its {@link Subscribe} asked
 * for, the queue is taken from it.
 */
public record Revoke(int subscription, int queue, long token) implements RecordBody {}
