package io.sluice.wire.call;

/** Answers the connection's last {@link Challenge}. It holds for as long as the connection and that key do. */
public record Authenticate(String accessKey, String proof) implements RecordBody {}
