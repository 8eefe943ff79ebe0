package io.sluice.ops.manifest;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.view.Applied;
import io.sluice.ops.view.AuditView;
import io.sluice.ops.view.Difference;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Exports topics and groups, and applies such a file. Applying creates and changes, and never deletes. */
public record ManifestOps(CatalogStore catalog, Context context) {
    /** So that a call ends within seconds, and its caller can show progress. */
    private static final int MAX_CHANGES_PER_CALL = 250;

    private static final int MAX_SHOWN = 1000;

    /** {@code showsUrls} is whether the caller may see where groups in proxy mode post. */
    public Future<Manifest> export(boolean showsUrls) {
        Catalog now = catalog.current();
        Set<String> eligible = now.brokers().stream()
                .filter(Broker::isEligible)
                .map(Broker::name)
                .collect(Collectors.toSet());
        return context.executeBlocking(() -> new Manifest(
                Manifest.FORMAT,
                now.usersTopics().map(topic -> TopicSpec.of(topic, eligible)).toList(),
                now.groups().stream()
                        .map(group -> GroupSpec.of(now, group, showsUrls))
                        .toList()));
    }

    /** Each change is a command of its own. If one fails, those before it stand, and applying again goes on. */
    public Future<Applied> apply(Manifest manifest, boolean dryRun, RequestContext requestContext) {
        Catalog now = catalog.current();
        return context.executeBlocking(() -> new Plan(now, manifest, requestContext))
                .compose(plan -> {
                    List<Plan.Step> taken = plan.steps().stream()
                            .limit(dryRun ? MAX_SHOWN : MAX_CHANGES_PER_CALL)
                            .toList();
                    Future<?> done = Future.succeededFuture();
                    for (Plan.Step step : dryRun ? List.<Plan.Step>of() : taken) {
                        done = done.compose(before -> catalog.submit(step.command(), context));
                    }
                    return done.compose(all -> context.executeBlocking(() -> new Applied(
                            dryRun,
                            taken.stream().map(step -> describe(step.entry())).toList(),
                            plan.steps().size() - taken.size(),
                            plan.unchanged(),
                            unlisted(now, manifest))));
                });
    }

    private static Applied.Step describe(AuditEntry entry) {
        List<Difference> differences =
                entry.before() == null ? List.of() : AuditView.of(entry).differences();
        return new Applied.Step(entry.action(), entry.subject(), entry.summary(), differences);
    }

    private static long unlisted(Catalog now, Manifest manifest) {
        Set<String> listed = manifest.allTopics().stream().map(TopicSpec::name).collect(Collectors.toSet());
        return now.usersTopics().filter(topic -> !listed.contains(topic.name())).count();
    }
}
