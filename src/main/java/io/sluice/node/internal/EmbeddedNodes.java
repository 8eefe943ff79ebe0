package io.sluice.node.internal;

import io.sluice.config.Keys;
import io.sluice.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Starts nodes for {@code SluiceNode}, which loads this class by its name. */
public final class EmbeddedNodes implements EmbeddedNode.Starter {
    @Override
    public EmbeddedNode start(Map<String, String> settings) throws IOException {
        return start(Settings.of(settings), false);
    }

    @Override
    public EmbeddedNode startTemporary(Map<String, String> settings) throws IOException {
        return Scratch.start(settings, all -> start(all, true));
    }

    private static EmbeddedNode start(Settings settings, boolean temporary) throws IOException {
        ClassLoader callers = useOwnLoader();
        try {
            RunningNode node = RunningNode.start(settings, Machine.local());
            return new Started(node, settings.get(Keys.STORE_PATH_ROOT_DIR), temporary);
        } finally {
            Thread.currentThread().setContextClassLoader(callers);
        }
    }

    /**
     * Libraries find their services through the thread's class loader, and new threads inherit it. Returns the one to
     * restore.
     */
    private static ClassLoader useOwnLoader() {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(EmbeddedNodes.class.getClassLoader());
        return before;
    }

    private record Started(RunningNode node, Path dataDirectory, boolean temporary) implements EmbeddedNode {
        @Override
        public String namesrvAddress() {
            return node.namesrvAddress().toString();
        }

        @Override
        public int brokerPort() {
            return node.brokerAddress().port();
        }

        @Override
        public int adminPort() {
            return node.adminAddress().port();
        }

        @Override
        public void close() {
            ClassLoader callers = useOwnLoader();
            try {
                node.close();
            } finally {
                Thread.currentThread().setContextClassLoader(callers);
            }
            if (temporary) {
                Scratch.delete(dataDirectory);
            }
        }
    }
}
