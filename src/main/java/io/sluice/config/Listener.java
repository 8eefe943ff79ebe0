package io.sluice.config;

import org.jspecify.annotations.Nullable;

/**
 * One more port for clients on another network. A name server's listener gives out the addresses of the brokers'
 * listeners of the same name.
 *
 * @param port 0 picks a free one
 * @param advertisedHost where those clients reach it; null for a name server's
 * @param advertisedPort 0 if it is the port that it listens on
 */
public record Listener(String name, int port, @Nullable String advertisedHost, int advertisedPort) {}
