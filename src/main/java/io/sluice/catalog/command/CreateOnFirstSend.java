package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.command.Transition.Refused;
import io.sluice.catalog.common.Patch;
import io.sluice.catalog.common.Profile;
import io.sluice.catalog.policy.Rule;
import io.sluice.catalog.policy.Template;
import io.sluice.model.ErrorCode;
import io.sluice.model.MessageType;
import io.sluice.model.Queues;
import io.sluice.model.Text;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Creates a topic from its template, on every eligible broker, because a send needs it. Of many that race, the first
 * creates it and the rest find it. If it may not be created, the first files a request and all are refused.
 *
 * @param askedQueues how many the client would like on each broker; 0 if it does not say
 * @param usesTemplateRoute whether the client will spread its sends, for a while, over the template's read queues, up
 *     to the number that it asked for. The topic must cover those.
 * @param messageType null unless the message needs a topic of its own type. A type in the template comes first.
 */
public record CreateOnFirstSend(
        String name,
        int askedQueues,
        boolean usesTemplateRoute,
        @Nullable MessageType messageType,
        RequestContext context)
        implements Command {
    public CreateOnFirstSend(String name, int askedQueues, boolean usesTemplateRoute, RequestContext context) {
        this(name, askedQueues, usesTemplateRoute, null, context);
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        if (catalog.findTopic(name) != null) {
            return new Transition.Unchanged();
        }
        TopicRules.checkNew(name);
        FirstSend send = new FirstSend(catalog, name, askedQueues, usesTemplateRoute);
        String obstacle = send.obstacle();
        if (obstacle != null) {
            return refuse(send, draft, obstacle);
        }
        Refused tooFast = send.tooFast(context.timeMs(), 0);
        return tooFast != null ? tooFast : create(send, draft);
    }

    private Transition create(FirstSend send, Draft draft) {
        Map<String, Queues> placement = send.placement();
        Template template = send.template();
        Profile profile = template == null ? Profile.NONE : template.profile();
        Topic topic = draft.addTopic(
                name,
                Topic.Origin.AUTOMATIC,
                placement,
                template == null ? null : template.retentionMs(),
                profile.messageType() == MessageType.MIXED
                        ? Patch.of(Profile.class)
                                .set(Profile.MESSAGE_TYPE, messageType)
                                .applyTo(profile)
                        : profile,
                send.account());
        draft.governance().put(send.catalog().governance().creationRate().plusOne(context.timeMs()));
        String summary = "Created the topic '%s' on its first send with %s. %s"
                .formatted(name, Formatting.of(placement), send.account());
        return draft.showing(null, topic).finish(Action.CREATE_TOPIC, name, summary);
    }

    private Transition refuse(FirstSend send, Draft draft, String obstacle) {
        Catalog catalog = send.catalog();
        Rule rule = send.rule();
        boolean blocked = rule != null && rule.effect() == Rule.Effect.REFUSE;
        TopicRequest earlier = catalog.governance().requests().get(name);
        if (earlier != null && (blocked || earlier.status() != TopicRequest.Status.BLOCKED)) {
            return refusal(catalog, obstacle, earlier);
        }
        if (!Requests.makeRoom(draft, catalog, context, Requests.MAX_FOR_FIRST_SENDS) && earlier == null) {
            return refusal(catalog, obstacle, null);
        }
        TopicRequest request = Requests.open(catalog, name, true, context, Profile.NONE, null);
        if (rule != null && blocked) {
            RequestContext byRule =
                    new RequestContext("the rule '" + rule.pattern() + "'", "", context.timeMs(), rule.note());
            request = request.closed(request.version(), TopicRequest.Status.BLOCKED, byRule);
        }
        draft.governance().requests.put(request);
        String summary = "Filed a request for the topic '%s', whose first send was refused because %s."
                .formatted(name, obstacle);
        Refused refusal = refusal(catalog, obstacle, request);
        return draft.showing(earlier, request).finish(Action.REQUEST_TOPIC, name, summary)
                        instanceof Transition.Applied filed
                ? new Transition.Applied(filed.change(), refusal)
                : refusal;
    }

    private Refused refusal(Catalog catalog, String obstacle, @Nullable TopicRequest request) {
        String similar = request == null ? null : request.similar();
        String hint = similar == null || catalog.findTopic(similar) == null ? "" : " Did you mean '" + similar + "'?";
        return new Refused(
                ErrorCode.CREATION_DISABLED,
                "The topic '%s' does not exist, and was not created because %s.%s %s"
                        .formatted(name, obstacle, hint, nextStep(request)));
    }

    private String nextStep(@Nullable TopicRequest request) {
        if (request == null) {
            return "First sends have reached their limit of %s requests. Create the topic with: sluice topic create %s"
                    .formatted(Requests.MAX_FOR_FIRST_SENDS, name);
        }
        RequestContext decided = request.decided();
        if (decided == null) {
            return "A request for it is pending. An operator can grant it with: sluice request approve " + name;
        }
        if (request.status() == TopicRequest.Status.BLOCKED) {
            return "Rules are listed by: sluice rule list";
        }
        return "The request for it was rejected by %s%s."
                .formatted(
                        Text.escape(decided.actor()),
                        decided.reason().isEmpty() ? "" : ": " + Text.quote(decided.reason()));
    }
}
