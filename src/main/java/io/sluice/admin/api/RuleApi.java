package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.ADMIN;
import static io.sluice.admin.http.RoutePermission.USER;

import io.sluice.admin.body.LimitsChange;
import io.sluice.admin.body.RuleChange;
import io.sluice.admin.body.TemplateChange;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.catalog.command.ChangeLimits;
import io.sluice.catalog.command.DeleteRule;
import io.sluice.catalog.command.DeleteTemplate;
import io.sluice.catalog.command.PutRule;
import io.sluice.catalog.command.PutTemplate;
import io.sluice.ops.common.Action;
import io.sluice.ops.topic.RuleOps;
import io.sluice.ops.view.LimitsView;
import io.sluice.ops.view.RuleView;
import io.sluice.ops.view.TemplateView;
import java.util.List;
import java.util.Objects;

/** The endpoints for what decides about new topics: rules, named templates and limits. */
record RuleApi(RuleOps rules, Budget budget) {
    private static final String RULES = Endpoint.API + "/rules";
    private static final String RULE = RULES + "/:name";
    private static final String TEMPLATES = Endpoint.API + "/templates";
    private static final String TEMPLATE = TEMPLATES + "/:name";
    private static final String LIMITS = Endpoint.API + "/limits";

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(RULES, USER, "Lists the rules for first sends.")
                        .taking(Parameter.SEARCH)
                        .showingPage(RuleView.class, http -> rules.rules(http.paging())),
                Endpoint.get(RULE, USER, "Shows the rule with this pattern.")
                        .showing(RuleView.class, http -> rules.rule(http.name())),
                Endpoint.put(RULE, ADMIN, "Sets the rule for this pattern.")
                        .conditional()
                        .accepting(RuleChange.class, budget)
                        .changing(RuleView.class, this::put),
                Endpoint.delete(RULE, ADMIN, "Deletes a rule.")
                        .conditional()
                        .deleting(http ->
                                rules.act(new DeleteRule(http.name(), http.expectedVersion(), http.requestContext()))),
                Endpoint.get(TEMPLATES, USER, "Lists the named templates.")
                        .taking(Parameter.SEARCH)
                        .showingPage(TemplateView.class, http -> rules.templates(http.paging())),
                Endpoint.get(TEMPLATE, USER, "Shows a template.")
                        .showing(TemplateView.class, http -> rules.template(http.name())),
                Endpoint.put(TEMPLATE, ADMIN, "Creates a template, or replaces it.")
                        .conditional()
                        .accepting(TemplateChange.class, budget)
                        .changing(TemplateView.class, this::put),
                Endpoint.delete(TEMPLATE, ADMIN, "Deletes a template that no rule names.")
                        .conditional()
                        .deleting(http -> rules.act(
                                new DeleteTemplate(http.name(), http.expectedVersion(), http.requestContext()))),
                Endpoint.get(LIMITS, USER, "Shows the limits on new topics.")
                        .showing(LimitsView.class, http -> rules.limits()),
                Endpoint.patch(LIMITS, ADMIN, "Changes the limits on new topics.")
                        .conditional()
                        .accepting(LimitsChange.class, budget)
                        .changing(LimitsView.class, this::change));
    }

    private Action<RuleView> put(Exchange http, RuleChange body) {
        String note = Objects.requireNonNullElse(body.note(), "");
        return rules.put(new PutRule(
                http.name(), body.effect(), body.template(), note, http.expectedVersion(), http.requestContext()));
    }

    private Action<TemplateView> put(Exchange http, TemplateChange body) {
        return rules.put(new PutTemplate(http.name(), body.toEdit(), http.expectedVersion(), http.requestContext()));
    }

    private Action<LimitsView> change(Exchange http, LimitsChange body) {
        return rules.change(
                new ChangeLimits(body.maxTopics(), body.maxPerMinute(), http.expectedVersion(), http.requestContext()));
    }
}
