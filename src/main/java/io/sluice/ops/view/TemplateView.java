package io.sluice.ops.view;

import io.sluice.catalog.policy.Template;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A named template, as in {@link Template}. */
public record TemplateView(
        String name,
        long version,
        int readQueues,
        int writeQueues,
        int perm,
        @Nullable Long retentionMs,
        List<String> owners,
        String description,
        Map<String, String> labels)
        implements Versioned {

    public static TemplateView of(Template template) {
        return new TemplateView(
                template.name(),
                template.version(),
                template.queues().readQueues(),
                template.queues().writeQueues(),
                template.queues().permission().bits(),
                template.retentionMs(),
                template.profile().owners(),
                template.profile().description(),
                template.profile().labels());
    }
}
