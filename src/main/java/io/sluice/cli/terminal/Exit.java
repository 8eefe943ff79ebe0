package io.sluice.cli.terminal;

/** The exit codes, which scripts rely on. */
public final class Exit {
    public static final int OK = 0;

    /** The node refused, data is lost, or a node could not start. */
    public static final int FAILED = 1;

    /** The command line or the settings are wrong. */
    public static final int USAGE = 2;

    public static final int UNREACHABLE = 3;
    public static final int NOT_FOUND = 4;

    /** A message may or may not have been stored. */
    public static final int OUTCOME_UNKNOWN = 5;

    private Exit() {}
}
