package io.sluice.client.internal;

import java.security.CodeSource;
import java.util.List;

/**
 * Refuses a class path whose Netty or Vert.x is too old, before a client fails there with a {@link LinkageError}.
 *
 * <p>It looks at the classes that are in use. The libraries' version files would not say which of two copies wins.
 */
public final class LibraryCheck {
    /** {@code type} is also in the older version, where it is not yet a subtype of {@code supertype}. */
    private record Sign(String library, String type, String supertype) {}

    private static final List<Sign> SIGNS = List.of(
            new Sign("Vert.x 5", "io.vertx.core.Verticle", "io.vertx.core.Deployable"),
            new Sign(
                    "Netty 4.2",
                    "io.netty.util.concurrent.EventExecutor",
                    "io.netty.util.concurrent.ThreadAwareExecutor"),
            new Sign(
                    "Netty 4.2",
                    "io.netty.channel.nio.NioEventLoopGroup",
                    "io.netty.channel.MultiThreadIoEventLoopGroup"));

    private LibraryCheck() {}

    /** @throws IllegalStateException if a library is missing or too old */
    public static void require() {
        SIGNS.forEach(LibraryCheck::require);
    }

    private static void require(Sign sign) {
        String found = "none";
        try {
            Class<?> type = load(sign.type());
            CodeSource source = type.getProtectionDomain().getCodeSource();
            found = "an older one" + (source == null ? "" : ", in " + source.getLocation());
            if (load(sign.supertype()).isAssignableFrom(type)) {
                return;
            }
        } catch (ClassNotFoundException | LinkageError e) {
            throw refusal(sign, found);
        }
        throw refusal(sign, found);
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, LibraryCheck.class.getClassLoader());
    }

    private static IllegalStateException refusal(Sign sign, String found) {
        return new IllegalStateException("""
                Sluice's client needs %s, and the class path has %s. \
                Add <classifier>shaded</classifier> to the dependency on io.sluice:sluice: \
                that artifact has its own Netty and Vert.x.\
                """.formatted(sign.library(), found));
    }
}
