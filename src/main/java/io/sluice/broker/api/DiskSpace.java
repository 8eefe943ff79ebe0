package io.sluice.broker.api;

/** The file system that holds a node's data. */
public record DiskSpace(long totalBytes, long freeBytes) {}
