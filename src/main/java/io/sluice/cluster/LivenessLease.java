package io.sluice.cluster;

/**
 * A broker's word that it is serving.
 *
 * @param durationMs for how long to believe it; 0 takes it back
 */
public record LivenessLease(String broker, long epoch, long durationMs) {}
