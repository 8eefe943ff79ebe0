package io.sluice.broker.pull;

/** What one connection's pulls say about which of its client's commits are stale. Both parts are thread-safe. */
record CommitGuard(StaleOffsets stale, ResetOffsets resets) {}
