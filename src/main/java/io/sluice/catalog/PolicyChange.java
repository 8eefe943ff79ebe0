package io.sluice.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.sluice.catalog.access.Access;
import io.sluice.catalog.common.Edits;
import io.sluice.catalog.policy.Alerting;
import io.sluice.catalog.policy.CreationLimits;
import io.sluice.catalog.policy.CreationRate;
import io.sluice.catalog.policy.Rule;
import io.sluice.catalog.policy.Template;
import org.jspecify.annotations.Nullable;

/** A change to the {@link Governance}, as it is stored. A null field stays as it is. */
public record PolicyChange(
        @Nullable Edits<Rule> rules,
        @Nullable Edits<Template> templates,
        @Nullable Edits<TopicRequest> requests,
        @Nullable Edits<String> baseline,
        @Nullable Long baselineVersion,
        @Nullable CreationLimits limits,
        @JsonProperty("pace") @Nullable CreationRate creationRate,
        @Nullable Alerting alerting,
        Access.@Nullable Difference access,
        @Nullable Edits<KeyValue> keyValues) {}
