package io.sluice.cluster;

/**
 * A broker's liveness lease. Name servers drop its routes when the lease expires.
 *
 * @param durationMs how long the lease lasts; 0 releases it
 */
public record LivenessLease(String broker, long epoch, long durationMs) {}
