package io.sluice.node.internal;

import java.io.IOException;

/** An application has embedded a node without the libraries that it needs. */
public final class MissingLibrary extends IOException {
    public MissingLibrary(LinkageError cause) {
        super(
                "A library on the class path is missing, or is not the version that a node needs. "
                        + "Add Sluice's artifact with the classifier 'all'. " + cause,
                cause);
    }
}
