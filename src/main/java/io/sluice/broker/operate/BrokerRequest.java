package io.sluice.broker.operate;

import io.netty.util.NetUtil;
import io.sluice.broker.client.Clients;
import io.sluice.broker.find.Findings;
import io.sluice.broker.find.Lookup;
import io.sluice.broker.group.GroupHealth;
import io.sluice.broker.group.Lags;
import io.sluice.broker.group.Presence;
import io.sluice.broker.group.Resets;
import io.sluice.broker.history.Sample;
import io.sluice.broker.lease.MessageLeases;
import io.sluice.broker.lease.ReceiveRequest;
import io.sluice.broker.move.RemovalStatus;
import io.sluice.broker.reply.PassedReply;
import io.sluice.broker.retry.DeadLetters;
import io.sluice.broker.transaction.HalfMessages;
import io.sluice.model.Address;
import io.sluice.store.state.OffsetRange;
import io.sluice.wire.call.Settlement;
import io.vertx.core.Future;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call to {@link BrokerAccess}, in the form in which it travels to another node. */
sealed interface BrokerRequest {
    Future<? extends Record> askOf(BrokerAccess broker);

    record Status() implements BrokerRequest {
        @Override
        public Future<BrokerStatus> askOf(BrokerAccess broker) {
            return broker.status();
        }
    }

    record Offsets(long topicId) implements BrokerRequest {
        record Ranges(List<OffsetRange> ranges) {}

        @Override
        public Future<Ranges> askOf(BrokerAccess broker) {
            return broker.offsets(topicId).map(Ranges::new);
        }
    }

    record Store(long topicId, int queue, long dueMs, long delayMs, List<Outgoing> messages, Address from)
            implements BrokerRequest {

        @Override
        public Future<Stored> askOf(BrokerAccess broker) {
            InetAddress host = NetUtil.createInetAddressFromIpAddressString(from.host());
            return broker.store(
                    topicId, queue, new Due(dueMs, delayMs), messages, new InetSocketAddress(host, from.port()));
        }
    }

    record Read(long topicId, int queue, long offset, int limit) implements BrokerRequest {
        @Override
        public Future<QueueSlice> askOf(BrokerAccess broker) {
            return broker.read(topicId, queue, offset, limit);
        }
    }

    record OffsetAt(long topicId, int queue, long timeMs) implements BrokerRequest {
        record Offset(long offset) {}

        @Override
        public Future<Offset> askOf(BrokerAccess broker) {
            return broker.offsetAt(topicId, queue, timeMs).map(Offset::new);
        }
    }

    record Find(Lookup lookup) implements BrokerRequest {
        @Override
        public Future<Findings> askOf(BrokerAccess broker) {
            return broker.find(lookup);
        }
    }

    record Lend(ReceiveRequest request) implements BrokerRequest {
        @Override
        public Future<MessageLeases> askOf(BrokerAccess broker) {
            return broker.borrow(request);
        }
    }

    record Settle(Settlement settlement) implements BrokerRequest {
        @Override
        public Future<Settlement.Result> askOf(BrokerAccess broker) {
            return broker.settle(settlement);
        }
    }

    record Removal(long topicId) implements BrokerRequest {
        @Override
        public Future<RemovalStatus> askOf(BrokerAccess broker) {
            return broker.removal(topicId);
        }
    }

    record ListDeadLetters(DeadLetters.Choice choice, int limit) implements BrokerRequest {
        @Override
        public Future<DeadLetters.Page> askOf(BrokerAccess broker) {
            return broker.deadLetters(choice, limit);
        }
    }

    record SettleDeadLetters(DeadLetters.Choice choice, boolean resend) implements BrokerRequest {
        @Override
        public Future<DeadLetters.Settled> askOf(BrokerAccess broker) {
            return broker.settleDeadLetters(choice, resend);
        }
    }

    record GroupPresence(long index, long groupId) implements BrokerRequest {
        @Override
        public Future<Presence> askOf(BrokerAccess broker) {
            return broker.presence(index, groupId);
        }
    }

    record GroupLag(long index, long groupId, long topicId) implements BrokerRequest {
        @Override
        public Future<Lags.Report> askOf(BrokerAccess broker) {
            return broker.lag(index, groupId, topicId);
        }
    }

    record ResetOffsets(long index, Resets.Order order, boolean preview) implements BrokerRequest {
        @Override
        public Future<Resets.Moves> askOf(BrokerAccess broker) {
            return broker.reset(index, order, preview);
        }
    }

    record TopicFigures(long index, @Nullable List<Long> topicIds) implements BrokerRequest {
        @Override
        public Future<StatsReport> askOf(BrokerAccess broker) {
            return broker.figures(index, topicIds);
        }
    }

    record Weigh(long index, SortKeys.Measure measure) implements BrokerRequest {
        @Override
        public Future<SortKeys> askOf(BrokerAccess broker) {
            return broker.weights(index, measure);
        }
    }

    record ListClients(Clients.Filter filter, long afterNumber, int limit) implements BrokerRequest {
        @Override
        public Future<Clients.Found> askOf(BrokerAccess broker) {
            return broker.clients(filter, afterNumber, limit);
        }
    }

    record LastHour(long fromMs, long groupId) implements BrokerRequest {
        @Override
        public Future<Sample.Series> askOf(BrokerAccess broker) {
            return broker.history(fromMs, groupId);
        }
    }

    record GroupTroubles() implements BrokerRequest {
        @Override
        public Future<GroupHealth> askOf(BrokerAccess broker) {
            return broker.groupTroubles();
        }
    }

    record ListTransactions(HalfMessages.Choice choice, HalfMessages.Place after, int limit) implements BrokerRequest {
        @Override
        public Future<HalfMessages.Page> askOf(BrokerAccess broker) {
            return broker.transactions(choice, after, limit);
        }
    }

    record ReadTransaction(long id) implements BrokerRequest {
        @Override
        public Future<HalfMessages.Content> askOf(BrokerAccess broker) {
            return broker.readTransaction(id);
        }
    }

    record SettleTransactions(HalfMessages.Choice choice, boolean commit) implements BrokerRequest {
        @Override
        public Future<HalfMessages.Settled> askOf(BrokerAccess broker) {
            return broker.settleTransactions(choice, commit);
        }
    }

    record Recall(
            long topicId,
            String messageId,
            long dueMs,
            @Nullable String user) implements BrokerRequest {
        @Override
        public Future<Recalled> askOf(BrokerAccess broker) {
            return broker.recall(topicId, messageId, dueMs, user);
        }
    }

    record HandOver(PassedReply reply) implements BrokerRequest {
        @Override
        public Future<PassedReply.Outcome> askOf(BrokerAccess broker) {
            return broker.handOver(reply);
        }
    }
}
