package io.sluice.admin.body;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds names to the baseline, and takes some out. */
public record BaselineChange(
        @Nullable List<String> add,
        @Nullable List<String> remove,
        @Nullable String reason) {}
