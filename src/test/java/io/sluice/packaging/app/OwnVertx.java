package io.sluice.packaging.app;

import io.sluice.client.ClientOptions;
import io.sluice.client.SluiceClient;
import io.vertx.core.Vertx;

/** What only the plain artifact can do: it runs on the application's Vert.x. */
final class OwnVertx {
    private OwnVertx() {}

    static void use(ClientOptions options) {
        Vertx vertx = Vertx.vertx();
        try {
            Application.useEveryCompression(SluiceClient.create(vertx, options));
        } finally {
            vertx.close().await();
        }
    }
}
