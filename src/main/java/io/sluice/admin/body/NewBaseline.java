package io.sluice.admin.body;

import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ChangeBaseline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The whole baseline. With no names there is none. */
public record NewBaseline(List<String> names, @Nullable String reason) {
    public ChangeBaseline toCommand(@Nullable Long expectedVersion, RequestContext requestContext) {
        return new ChangeBaseline(BadField.topics("names", names), List.of(), true, expectedVersion, requestContext);
    }
}
