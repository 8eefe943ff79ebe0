package io.sluice.ops.explain;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Topic;
import io.sluice.model.BrokerRoute;
import io.sluice.model.MessageType;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.TopicRoute;
import io.sluice.ops.view.Explanation.Aspect;
import io.sluice.ops.view.Explanation.Finding;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Explains how a topic got its queues and brokers, and what keeps any of them from being used. */
record Existence(Catalog catalog, Topic topic, TopicRoute route) {
    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>(List.of(new Finding(Aspect.ORIGIN, false, origin()), queues()));
        catalog.brokers().forEach(broker -> findings.add(on(broker)));
        topic.placement().values().stream()
                .map(Queues::permission)
                .distinct()
                .forEach(permission -> findings.add(new Finding(
                        Aspect.PERMISSION,
                        permission != Permission.READ_WRITE,
                        "It has perm %s%s.".formatted(permission.bits(), effectOf(permission)))));
        MessageType type = topic.profile().messageType();
        if (type != MessageType.MIXED) {
            findings.add(new Finding(
                    Aspect.MESSAGE_TYPE,
                    false,
                    "It takes only %s messages, except from RocketMQ's remoting clients.".formatted(type)));
        }
        if (catalog.governance().isWild(topic)) {
            findings.add(new Finding(
                    Aspect.BASELINE,
                    false,
                    "It is wild. If it is meant to exist: sluice baseline add " + topic.name()));
        }
        return findings;
    }

    String summary() {
        int queues =
                route.brokers().stream().mapToInt(on -> on.queues().writable()).sum();
        return "The topic has %s write queues, on %s. %s"
                .formatted(queues, String.join(", ", topic.placement().keySet()), origin());
    }

    static String effectOf(Permission permission) {
        return switch (permission) {
            case READ_WRITE -> "";
            case READ -> ", so sends are refused";
            case WRITE -> ", so it cannot be read";
            case NONE -> ", so it can be neither written nor read";
        };
    }

    private String origin() {
        String how = switch (topic.origin()) {
            case SYSTEM -> "It is a system topic, made by";
            case AUTOMATIC -> "It was created on a first send by";
            case MANUAL -> "It was created on request by";
            case APPROVED -> "It was approved by";
        };
        String address = topic.creation().address();
        return "%s %s%s at %s."
                .formatted(
                        how,
                        topic.createdBy(),
                        address.isEmpty() ? "" : " from " + address,
                        Instant.ofEpochMilli(topic.createdAtMs()));
    }

    private Finding queues() {
        String account = topic.creation().account();
        String born = account.isEmpty() ? "Its queues were as its creator gave them, or else the template's." : account;
        return new Finding(Aspect.QUEUES, false, "When it was created: " + born + " The history has any later change.");
    }

    private Finding on(Broker broker) {
        BrokerRoute served = route.brokers().stream()
                .filter(on -> on.broker().equals(broker.name()))
                .findAny()
                .orElse(null);
        if (served == null) {
            String why = broker.isEligible()
                    ? "It joined later or was left out. To use it: sluice topic extend %s %s"
                            .formatted(topic.name(), broker.name())
                    : "It is special, read-only or disabled, and so gets no new topics.";
            return new Finding(Aspect.BROKERS, false, broker.name() + " has none of it. " + why);
        }
        String state = served.master() == null
                ? ", but is offline"
                : broker.mode() != Broker.Mode.READ_WRITE
                        ? ", but is read-only or disabled"
                        : topic.shrinks().containsKey(broker.name()) ? ", and is losing some" : "";
        boolean obstacle = served.master() == null || broker.mode() != Broker.Mode.READ_WRITE;
        return new Finding(
                Aspect.BROKERS, obstacle, broker.name() + " has " + topic.offeredOn(broker.name()) + state + ".");
    }
}
