package io.sluice.cli;

import io.sluice.cli.start.Server;
import java.util.List;

/** The entry point of the runnable jar. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Server.prepareProcess();
        List<String> words = List.of(args);
        boolean starts = words.indexOf("start") == 0 && !words.contains("--help") && !words.contains("-h");
        System.exit(starts ? Server.run(words.subList(1, words.size())) : Commands.run(args));
    }
}
