package io.sluice.store.archive;

import org.jspecify.annotations.Nullable;

/**
 * The state of a broker's archive.
 *
 * @param bytes of the batches in it
 * @param lagBytes of the log, which retention would have deleted if they had been archived
 * @param lagMs for how long the oldest segment has been waiting for that
 * @param failure why it cannot be written, tidied or read, if it cannot
 * @param reads the requests for bytes that this master has made; {@code writes} are its uploads
 */
public record ArchiveStatus(
        String location,
        long bytes,
        long objects,
        long lagBytes,
        long lagMs,
        @Nullable String failure,
        long reads,
        long writes) {}
