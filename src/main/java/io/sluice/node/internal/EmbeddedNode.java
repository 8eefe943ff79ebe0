package io.sluice.node.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** What {@code SluiceNode} needs of a node. The node may be in another class loader, so only the JDK's types appear. */
public interface EmbeddedNode {
    interface Starter {
        EmbeddedNode start(Map<String, String> settings) throws IOException;

        EmbeddedNode startTemporary(Map<String, String> settings) throws IOException;
    }

    Path dataDirectory();

    String namesrvAddress();

    int brokerPort();

    int adminPort();

    void close();
}
