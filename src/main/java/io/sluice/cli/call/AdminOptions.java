package io.sluice.cli.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.admin.body.Json;
import io.sluice.cli.terminal.Output;
import io.sluice.model.Address;
import io.sluice.ops.view.Page;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that works over HTTP. */
public class AdminOptions {
    public static final int DEFAULT_PORT = 8080;

    @Option(
            names = "--admin",
            paramLabel = "HOST:PORT",
            description = "The node's HTTP API. Default: ${DEFAULT-VALUE}.")
    Address address = new Address("127.0.0.1", DEFAULT_PORT);

    @Option(names = "--json", description = "Print JSON, as the HTTP API gives it.")
    public boolean json;

    @Mixin
    CredentialsOption credentials = new CredentialsOption();

    private @Nullable AdminClient client;

    public AdminClient client() {
        if (client == null) {
            client = new AdminClient(address, credentials.read());
        }
        return client;
    }

    /** Prints the answer to a GET, and returns it. */
    public <T> T show(String path, Class<T> type, BiConsumer<T, Output> table) {
        return print(client().get(path), type, table);
    }

    /** The same for a POST that has no dry run. */
    public <T> T post(String path, Record body, Class<T> type, BiConsumer<T, Output> table) {
        return print(client().call("POST", path, body, null), type, table);
    }

    /** Prints an answer as it came, or as a table, and returns it. */
    public <T> T print(byte[] answer, Class<T> type, BiConsumer<T, Output> table) {
        T value = client().parse(answer, type);
        print(() -> new String(answer, UTF_8).strip().getBytes(UTF_8), out -> table.accept(value, out));
        return value;
    }

    /** For an answer that the command has put together from several. */
    public void print(Record joined, Consumer<Output> table) {
        print(() -> Json.write(joined), table);
    }

    private void print(Supplier<byte[]> asJson, Consumer<Output> table) {
        try (Output out = new Output()) {
            if (json) {
                out.raw(asJson.get());
            } else {
                table.accept(out);
            }
        }
    }

    /** Fetches every page of a list, and prints them as one. */
    public <T> void printAll(String path, Class<T> type, BiConsumer<List<T>, Output> table) {
        printFirst(path, Integer.MAX_VALUE, type, table);
    }

    public <T> void printFirst(String path, int limit, Class<T> type, BiConsumer<List<T>, Output> table) {
        Page<T> first = client().list(path, limit, type);
        print(first, out -> table.accept(first.items(), out));
    }

    /** A line for people, which JSON goes without. */
    public void say(String line) {
        if (!json) {
            try (Output out = new Output()) {
                out.line(line);
            }
        }
    }
}
