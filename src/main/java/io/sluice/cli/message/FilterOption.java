package io.sluice.cli.message;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Chooses among a topic's messages. */
final class FilterOption {
    @Option(
            names = {"--filter", "--tags"},
            paramLabel = "FILTER",
            description = "Only these tags, such as 'paid || refunded', or a condition, such as 'sql: amount > 100'.")
    @Nullable
    String text;
}
