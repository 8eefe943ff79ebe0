package io.sluice.packaging.app;

import io.sluice.client.SluiceClient;

/** Prints why a client cannot be created. A client connects only when it is used, so this needs no node. */
public final class ClientOnly {
    public static void main(String[] args) {
        try {
            SluiceClient.create("127.0.0.1:9876").close();
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }
}
