package io.sluice.wire.server;

import io.sluice.thread.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Whether a port can be listened on, and what a user is told if not. {@code setting} names the port to them. */
public final class Ports {
    private static final long FREE_WITHIN_MS = 1000;

    private Ports() {}

    public static boolean isFree(String host, int port) {
        try {
            probe(host, port);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** It waits a moment, since a node that has just stopped in this process may still be closing the port. */
    public static void checkFree(String host, int port, String setting) throws IOException {
        if (Threads.poll(() -> isFree(host, port), FREE_WITHIN_MS)) {
            return;
        }
        try {
            probe(host, port);
        } catch (IOException e) {
            throw cannotListen(host, port, setting, e);
        }
    }

    public static IOException cannotListen(String host, int port, String setting, Throwable cause) {
        // The native transport puts the call and its errno before the reason.
        String reason = String.valueOf(cause.getMessage()).replaceFirst("^bind\\(\\.\\.\\) failed[^:]*: ", "");
        String advice = reason.contains("in use") ? " Stop what is using the port, or choose another." : "";
        return new IOException(
                "Cannot listen on %s:%s (%s): %s.%s".formatted(host, Math.max(port, 0), setting, reason, advice),
                cause);
    }

    private static void probe(String host, int port) throws IOException {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(host, port));
        }
    }
}
