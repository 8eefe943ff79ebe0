package io.sluice.ops.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.catalog.common.Versioned;
import io.sluice.catalog.policy.Template;

/** A named template, as in {@link Template}. */
public record TemplateView(
        String name,
        long version,
        int readQueues,
        int writeQueues,
        int perm,
        @JsonUnwrapped TopicSettings settings) implements Versioned {

    public static TemplateView of(Template template) {
        return new TemplateView(
                template.name(),
                template.version(),
                template.queues().readQueues(),
                template.queues().writeQueues(),
                template.queues().permission().bits(),
                new TopicSettings(template.retentionMs(), template.profile()));
    }
}
