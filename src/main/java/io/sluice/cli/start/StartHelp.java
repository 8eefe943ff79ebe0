package io.sluice.cli.start;

import io.sluice.cli.Main;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

/** Describes {@code start}. {@link Main} runs it without building this model. */
@Command(
        name = "start",
        description = "Run a node until SIGTERM or SIGINT.",
        customSynopsis = "sluice start [-c FILE] [--KEY=VALUE | KEY=VALUE]...",
        footer = """
                  -c, --config FILE
                               A settings file, such as RocketMQ's broker.conf.
                  -n ADDRESS   As for mqbroker: the setting namesrvAddr.
                  --KEY=VALUE  A setting. It beats the environment, which beats the file.
                               docs/configuration.md lists them all.

                Examples:
                  sluice start
                  sluice start -c conf/production.conf
                  sluice start --storePathRootDir=/var/lib/sluice --bindAddress=0.0.0.0 --aclEnable=true\
                """)
public final class StartHelp implements Callable<Integer> {
    @Unmatched
    List<String> words = new ArrayList<>();

    @Override
    public Integer call() {
        return Server.run(words);
    }
}
