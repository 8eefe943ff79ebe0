package io.sluice.cli;

/** The exit codes, which scripts rely on. */
final class Exit {
    static final int OK = 0;

    /** The node refused, data is lost, or a node could not start. */
    static final int FAILED = 1;

    /** The command line or the settings are wrong. */
    static final int USAGE = 2;

    static final int UNREACHABLE = 3;
    static final int NOT_FOUND = 4;

    /** A message may or may not have been stored. */
    static final int OUTCOME_UNKNOWN = 5;

    private Exit() {}
}
