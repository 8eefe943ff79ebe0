package io.sluice.ops.group;

import io.sluice.broker.api.ConsumerReport;
import io.sluice.broker.api.DirectDelivery;
import io.sluice.broker.group.Presence;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.command.RecordAction;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.sluice.ops.common.Answers;
import io.sluice.ops.view.MemberStateView;
import io.sluice.ops.view.MembersView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks into one running consumer, and gives it messages by hand. */
public record MemberOps(CatalogStore catalog, Brokers brokers, ConsumerOps consumers, Context context) {
    /** {@code id} is a member's, or that of a Sluice client, which then stands for all its members of the group. */
    public Future<MemberStateView> state(String group, String id, boolean withThreads) {
        return consumers.members(group).compose(all -> {
            List<MembersView.Member> found = all.members().stream()
                    .filter(member -> member.id().equals(id)
                            || (member.kind() == Presence.Kind.SLUICE
                                    && member.id().startsWith(id + "#")))
                    .toList();
            if (found.isEmpty()) {
                throw ErrorCode.NO_SUCH_CLIENT.exception("The group '%s' has no member %s%s."
                        .formatted(
                                group,
                                Text.quote(id),
                                all.unreachable().isEmpty() ? "" : " on the brokers that answered"));
            }
            MembersView.Member first = found.get(0);
            if (first.kind() == Presence.Kind.ROCKETMQ) {
                return ask(group, first, id, withThreads)
                        .map(report -> new MemberStateView(id, first.kind(), true, report, null, List.of()))
                        .recover(failure -> asBrokersSeeIt(group, id, found, null, failure.getMessage()));
            }
            if (first.kind() != Presence.Kind.SLUICE || !withThreads) {
                return asBrokersSeeIt(group, id, found, null, null);
            }
            return ask(group, first, first.id().replaceFirst("#[^#]*$", ""), true)
                    .transform(asked -> asked.succeeded()
                            ? asBrokersSeeIt(group, id, found, asked.result().threads(), null)
                            : asBrokersSeeIt(
                                    group, id, found, null, asked.cause().getMessage()));
        });
    }

    /** Has one consumer handle the message at that position of the broker's log. The caller has checked that the
     * operator may read it, and found its topic. The audit entry comes first. */
    public Future<DirectDelivery> deliver(
            String group, String clientId, String broker, String topic, long position, RequestContext requestContext) {
        Existing.group(catalog.current(), group);
        String summary =
                "Ordered the message at position %s on %s, of the topic '%s', to be given to %s in the group '%s'."
                        .formatted(position, broker, topic, Text.quote(clientId), group);
        return catalog.submit(
                        new RecordAction(AuditEntry.Action.DELIVER_MESSAGE, group, summary, requestContext), context)
                .compose(recorded -> brokers.call(
                        broker,
                        BrokerCall.DELIVER_DIRECTLY,
                        new BrokerCall.DeliverDirectly(group, clientId, position)));
    }

    private Future<ConsumerReport> ask(String group, MembersView.Member member, String clientId, boolean withThreads) {
        return brokers.call(
                member.connections().get(0).broker(),
                BrokerCall.INSPECT_CONSUMER,
                new BrokerCall.InspectConsumer(group, clientId, withThreads));
    }

    private Future<MemberStateView> asBrokersSeeIt(
            String group,
            String id,
            List<MembersView.Member> members,
            @Nullable String threads,
            @Nullable String error) {
        Catalog now = catalog.current();
        BrokerCall.GetLag question =
                new BrokerCall.GetLag(now.index(), Existing.group(now, group).id(), 0);
        Set<String> ids = members.stream().map(MembersView.Member::id).collect(Collectors.toSet());
        Set<String> hosts = members.stream()
                .flatMap(member -> member.connections().stream())
                .map(MembersView.Link::broker)
                .collect(Collectors.toSet());
        Map<String, String> subscriptions = new TreeMap<>();
        members.forEach(member -> subscriptions.putAll(member.subscriptions()));
        return Answers.gather(hosts, broker -> brokers.call(broker, BrokerCall.LAG, question))
                .map(answers -> {
                    List<ConsumerReport.HeldQueue> queues = answers.flatten(
                                    lag -> lag.rows().stream()
                                            .filter(row -> ids.contains(row.owner()))
                                            .toList(),
                                    (broker, row) -> new ConsumerReport.HeldQueue(
                                            row.topic(),
                                            broker,
                                            row.queue(),
                                            row.offset(),
                                            row.inFlight(),
                                            null,
                                            null,
                                            false,
                                            null,
                                            null))
                            .toList();
                    return new MemberStateView(
                            id,
                            members.get(0).kind(),
                            false,
                            new ConsumerReport(Map.of(), subscriptions, queues, List.of(), threads),
                            error,
                            answers.errors());
                });
    }
}
