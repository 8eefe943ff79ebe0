package io.sluice.cli;

import io.sluice.model.Address;
import picocli.CommandLine.Option;

/** The options of every command that works over HTTP. */
final class AdminOptions {
    @Option(
            names = "--admin",
            paramLabel = "HOST:PORT",
            description = "The node's HTTP API. Default: ${DEFAULT-VALUE}.")
    Address address = new Address("127.0.0.1", 8080);

    @Option(names = "--json", description = "Print JSON, as the HTTP API gives it.")
    boolean json;

    AdminClient client() {
        return new AdminClient(address);
    }
}
