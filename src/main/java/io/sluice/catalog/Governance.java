package io.sluice.catalog;

import io.sluice.catalog.access.Access;
import io.sluice.catalog.common.Edits;
import io.sluice.catalog.policy.Alerting;
import io.sluice.catalog.policy.CreationLimits;
import io.sluice.catalog.policy.CreationRate;
import io.sluice.catalog.policy.Rule;
import io.sluice.catalog.policy.Template;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The topic policy (rules, templates, requests, the baseline and limits), with alerting, access and the
 * name servers' key-value store. Immutable.
 *
 * @param baseline the names of the topics that are meant to exist, each under itself; empty if there is no baseline
 */
public record Governance(
        PSortedMap<String, Rule> rules,
        PSortedMap<String, Template> templates,
        PSortedMap<String, TopicRequest> requests,
        PSortedMap<String, String> baseline,
        long baselineVersion,
        CreationLimits limits,
        CreationRate creationRate,
        Alerting alerting,
        Access access,
        PSortedMap<String, KeyValue> keyValues) {

    public static final Governance NONE = new Governance(
            TreePMap.empty(),
            TreePMap.empty(),
            TreePMap.empty(),
            TreePMap.empty(),
            0,
            CreationLimits.DEFAULT,
            CreationRate.NONE,
            Alerting.DEFAULT,
            Access.NONE,
            TreePMap.empty());

    /** The one that decides for this name, if any fits. */
    public @Nullable Rule ruleFor(String name) {
        return rules.values().stream()
                .filter(rule -> rule.fits(name))
                .max(Rule.PRECEDENCE)
                .orElse(null);
    }

    public @Nullable String findValue(String namespace, String key) {
        KeyValue entry = keyValues.get(KeyValue.idOf(namespace, key));
        return entry == null ? null : entry.value();
    }

    public boolean isWild(Topic topic) {
        return !baseline.isEmpty() && topic.origin() != Topic.Origin.SYSTEM && !baseline.containsKey(topic.name());
    }

    public Governance with(@Nullable PolicyChange by) {
        if (by == null) {
            return this;
        }
        return new Governance(
                Edits.applied(rules, by.rules(), Rule::pattern),
                Edits.applied(templates, by.templates(), Template::name),
                Edits.applied(requests, by.requests(), TopicRequest::name),
                Edits.applied(baseline, by.baseline(), name -> name),
                Objects.requireNonNullElse(by.baselineVersion(), baselineVersion),
                Objects.requireNonNullElse(by.limits(), limits),
                Objects.requireNonNullElse(by.creationRate(), creationRate),
                Objects.requireNonNullElse(by.alerting(), alerting),
                access.with(by.access()),
                Edits.applied(keyValues, by.keyValues(), KeyValue::id));
    }

    /** What turns an older one into this. Since {@link #NONE}, that is its stored form. */
    public PolicyChange since(Governance older) {
        return new PolicyChange(
                Edits.between(older.rules, rules),
                Edits.between(older.templates, templates),
                Edits.between(older.requests, requests),
                Edits.between(older.baseline, baseline),
                baselineVersion,
                limits,
                creationRate,
                alerting,
                access.since(older.access),
                keyValues.equals(older.keyValues) ? null : Edits.between(older.keyValues, keyValues));
    }
}
