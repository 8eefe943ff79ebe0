package io.sluice.ops.explain;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.command.FirstSend;
import io.sluice.catalog.command.Formatting;
import io.sluice.catalog.command.Requests;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.policy.CreationLimits;
import io.sluice.catalog.policy.Rule;
import io.sluice.model.ErrorCode;
import io.sluice.model.Permission;
import io.sluice.model.SluiceException;
import io.sluice.ops.view.Explanation.Aspect;
import io.sluice.ops.view.Explanation.Finding;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains what a first send would do, for a topic that does not exist. */
record Absence(Catalog catalog, String name) {
    private static final int ROCKETMQ_CLIENT_QUEUES = 4;

    List<Finding> findings() {
        FirstSend send = new FirstSend(catalog, name, 0, false);
        String nameFault = send.nameFault();
        if (nameFault != null) {
            return List.of(new Finding(Aspect.NAME, true, nameFault));
        }
        String similar = Requests.similar(catalog, name);
        TopicRequest request = catalog.governance().requests().get(name);
        return Stream.of(
                        similar == null ? null : new Finding(Aspect.NAME, false, "Did you mean '" + similar + "'?"),
                        theSwitch(),
                        rule(send.rule()),
                        limits(send),
                        request == null ? null : request(request),
                        queues(send),
                        brokers(send),
                        permission(send.size().permission()))
                .filter(Objects::nonNull)
                .toList();
    }

    String summary(List<Finding> findings) {
        return findings.stream()
                .filter(Finding::obstacle)
                .findFirst()
                .map(first -> "There is no such topic, and a send to it would fail. " + first.text())
                .orElse("There is no such topic. A send to it would create it.");
    }

    private Finding theSwitch() {
        return catalog.policy().enabled()
                ? new Finding(Aspect.SWITCH, false, "autoCreateTopicEnable is true.")
                : new Finding(Aspect.SWITCH, true, "autoCreateTopicEnable is false, so no send creates a topic.");
    }

    private static Finding rule(@Nullable Rule rule) {
        if (rule == null) {
            return new Finding(Aspect.RULE, false, "No rule fits the name.");
        }
        String effect = switch (rule.effect()) {
            case CREATE -> "lets a send create it";
            case REQUIRE_APPROVAL -> "requires approval";
            case REFUSE -> "refuses it";
        };
        return new Finding(
                Aspect.RULE,
                rule.effect() != Rule.Effect.CREATE,
                "The rule '%s' %s%s."
                        .formatted(rule.pattern(), effect, rule.note().isEmpty() ? "" : " (" + rule.note() + ")"));
    }

    private Finding limits(FirstSend send) {
        CreationLimits limits = catalog.governance().limits();
        if (send.tooFast(System.currentTimeMillis(), 0) != null) {
            return new Finding(
                    Aspect.LIMITS,
                    true,
                    "First sends have used up this minute's maxPerMinute of " + limits.maxPerMinute() + ".");
        }
        long count = catalog.usersTopics().count();
        Transition creation = new CreateOnFirstSend(name, 0, false, RequestContext.now("", "")).applyTo(catalog);
        if (creation instanceof Transition.Refused refused && refused.code() == ErrorCode.LIMIT_REACHED) {
            return new Finding(Aspect.LIMITS, true, refused.reason());
        }
        return new Finding(
                Aspect.LIMITS,
                count >= limits.maxTopics(),
                "The cluster has %s, and maxTopics is %s."
                        .formatted(Formatting.count(count, "topic"), limits.maxTopics()));
    }

    private static Finding request(TopicRequest request) {
        RequestContext decided = request.decided();
        String state = decided == null
                ? "It is pending: sluice request approve " + request.name()
                : "The request was rejected by %s%s"
                        .formatted(decided.actor(), decided.reason().isEmpty() ? "." : ": " + decided.reason());
        return new Finding(
                Aspect.REQUEST,
                request.status() == TopicRequest.Status.REJECTED,
                "It was asked for by " + request.filed().actor() + ". " + state);
    }

    private Finding queues(FirstSend plain) {
        FirstSend remoting = new FirstSend(catalog, name, ROCKETMQ_CLIENT_QUEUES, true);
        return new Finding(
                Aspect.QUEUES,
                false,
                "A RocketMQ client would get %s on each broker. %s A Sluice client would get %s."
                        .formatted(remoting.size(), remoting.account(), plain.size()));
    }

    private static Finding brokers(FirstSend send) {
        try {
            return new Finding(
                    Aspect.BROKERS,
                    false,
                    "It would be on " + String.join(", ", send.placement().keySet()) + ".");
        } catch (SluiceException none) {
            return new Finding(Aspect.BROKERS, true, String.valueOf(none.getMessage()));
        }
    }

    private static Finding permission(Permission permission) {
        return new Finding(
                Aspect.PERMISSION,
                !permission.canWrite(),
                "It would have the template's perm %s%s.".formatted(permission.bits(), Existence.effectOf(permission)));
    }
}
