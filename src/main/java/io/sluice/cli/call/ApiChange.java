package io.sluice.cli.call;

import org.jspecify.annotations.Nullable;

/**
 * A request that changes something.
 *
 * @param version makes it only if the record is at this one
 */
public record ApiChange(
        String method,
        String path,
        @Nullable Record body,
        @Nullable Long version) {
    public static ApiChange post(String path, Record body) {
        return new ApiChange("POST", path, body, null);
    }

    public static ApiChange put(String path, Record body) {
        return new ApiChange("PUT", path, body, null);
    }

    public static ApiChange patch(String path, Record body) {
        return new ApiChange("PATCH", path, body, null);
    }

    public static ApiChange delete(String path, @Nullable String reason) {
        return new ApiChange("DELETE", AdminClient.with(path, "reason", reason), null, null);
    }

    public ApiChange at(@Nullable Long expected) {
        return new ApiChange(method, path, body, expected);
    }

    /** With the bounds of a dry run, if there are any. */
    public ApiChange within(@Nullable String bounds) {
        return new ApiChange(method, AdminClient.with(path, "bounds", bounds), body, version);
    }

    public byte[] make(AdminClient client) {
        return client.call(method, path, body, version);
    }

    public byte[] rehearse(AdminClient client) {
        return client.call(method, AdminClient.with(path, "dryRun", true), body, version);
    }
}
