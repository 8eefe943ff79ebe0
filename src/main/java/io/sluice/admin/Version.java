package io.sluice.admin;

import java.util.Objects;

/** The version of this build. */
public final class Version {
    private Version() {}

    /** It comes from the jar's manifest, which loose classes do not have. */
    public static String current() {
        return Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
