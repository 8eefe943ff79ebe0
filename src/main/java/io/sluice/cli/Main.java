package io.sluice.cli;

import java.util.List;

/** The entry point of the runnable jar. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        List<String> words = List.of(args);
        if (words.isEmpty() || !words.get(0).equals("start")) {
            System.err.println("Usage: sluice start [-c FILE] [--KEY=VALUE ...]");
            System.exit(Exit.USAGE);
        }
        System.exit(Server.run(words.subList(1, words.size())));
    }
}
