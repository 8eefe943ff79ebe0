package io.sluice.admin.body;

import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ChangeBaseline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds names to the baseline, and takes some out. */
public record BaselineChange(
        @Nullable List<String> add,
        @Nullable List<String> remove,
        @Nullable String reason) {
    public ChangeBaseline toCommand(@Nullable Long expectedVersion, RequestContext requestContext) {
        return new ChangeBaseline(
                BadField.topics("add", add), BadField.topics("remove", remove), false, expectedVersion, requestContext);
    }
}
