package io.sluice.broker.group;

import java.util.List;

/** What one broker knows that may call for an alert about a group. */
public record Troubles(List<Conflict> conflicts, List<Lags.Total> lags) {}
