package io.sluice.admin.body;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The whole baseline. With no names there is none. */
public record NewBaseline(List<String> names, @Nullable String reason) {}
