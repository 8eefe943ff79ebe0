package com.example.shop;

import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import io.sluice.node.SluiceNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts a node before the application, and closes it afterwards. */
public class EmbeddedSluice implements QuarkusTestResourceLifecycleManager {
    private @Nullable SluiceNode node;

    @Override
    public Map<String, String> start() {
        node = SluiceNode.startTemporary();
        return Map.of("sluice.name-servers", node.namesrvAddress());
    }

    @Override
    public void stop() {
        if (node != null) {
            node.close();
        }
    }
}
