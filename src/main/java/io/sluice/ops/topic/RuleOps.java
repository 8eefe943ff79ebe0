package io.sluice.ops.topic;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.command.ChangeLimits;
import io.sluice.catalog.command.PutRule;
import io.sluice.catalog.command.PutTemplate;
import io.sluice.catalog.command.Records;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.catalog.policy.CreationLimits;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.LimitsView;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RuleView;
import io.sluice.ops.view.TemplateView;
import io.vertx.core.Context;

/** Shows and changes what decides about new topics: rules, named templates and limits. */
public record RuleOps(CatalogStore catalog, Context context) implements CatalogOps {
    public Page<RuleView> rules(Paging paging) {
        return paging.byName(
                catalog.current().governance().rules().values().stream().map(RuleView::of), RuleView::pattern);
    }

    public RuleView rule(String pattern) {
        return rule(catalog.current(), pattern);
    }

    public Action<RuleView> put(PutRule command) {
        return act(command).map(after -> rule(after, command.pattern()));
    }

    public Page<TemplateView> templates(Paging paging) {
        return paging.byName(
                catalog.current().governance().templates().values().stream().map(TemplateView::of), TemplateView::name);
    }

    public TemplateView template(String name) {
        return template(catalog.current(), name);
    }

    public Action<TemplateView> put(PutTemplate command) {
        return act(command).map(after -> template(after, command.name()));
    }

    public LimitsView limits() {
        return limits(catalog.current());
    }

    public Action<LimitsView> change(ChangeLimits command) {
        return act(command).map(RuleOps::limits);
    }

    private static RuleView rule(Catalog now, String pattern) {
        return RuleView.of(Records.find("rule", pattern, now.governance().rules(), null));
    }

    private static TemplateView template(Catalog now, String name) {
        return TemplateView.of(Records.find("template", name, now.governance().templates(), null));
    }

    private static LimitsView limits(Catalog now) {
        CreationLimits limits = now.governance().limits();
        return new LimitsView(
                limits.version(),
                limits.maxTopics(),
                limits.maxPerMinute(),
                now.usersTopics().count());
    }
}
