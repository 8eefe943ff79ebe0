package io.sluice.cli;

import io.sluice.store.DataDirectory;
import io.sluice.store.disk.LocalDisk;
import io.sluice.store.format.Damage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import picocli.CommandLine.Command;

@Command(
        name = "store",
        description = "Inspect the data of a stopped node. Nothing is changed.",
        subcommands = {StoreVerify.class, StoreDump.class},
        footer = """

                Examples:
                  sluice store verify /var/lib/sluice
                  sluice store dump data --topic orders --json\
                """)
final class StoreCommands {
    static final String DIRECTORY_HELP = "The node's storePathRootDir. Default: ./data.";

    static DataDirectory open(Path root, Consumer<Damage> damage) throws IOException {
        return DataDirectory.openExisting(new LocalDisk(), root, damage);
    }
}
