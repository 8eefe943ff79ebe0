package io.sluice.cli.call;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a change that must not overwrite someone else's. */
public final class ConditionalOptions extends ChangeOptions {
    @Option(names = "--if-version", paramLabel = "N", description = "Only if it is still at this version.")
    public @Nullable Long version;

    @Override
    ApiChange qualified(ApiChange change) {
        return change.at(version);
    }
}
