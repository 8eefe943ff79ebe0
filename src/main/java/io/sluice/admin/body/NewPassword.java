package io.sluice.admin.body;

import org.jspecify.annotations.Nullable;

/** Sets a user's password. Anyone but an admin must give the {@code current} one. */
public record NewPassword(
        String password, @Nullable String current, @Nullable String reason) {}
