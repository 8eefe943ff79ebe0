package io.sluice.protocol.sluice;

import io.sluice.broker.api.StreamListener;
import io.sluice.catalog.GroupSettings;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.wire.Body;
import io.sluice.wire.batch.StoredBatch;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.ConfigPush;
import io.sluice.wire.call.Deliver;
import io.sluice.wire.call.Ended;
import io.sluice.wire.call.QueueGrant;
import io.sluice.wire.call.Revoke;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends what the broker decides for one subscription to its client. */
record Pushes(Connection connection, int subscription, Runnable onOver) implements StreamListener {
    private record Encoded(Connection connection, Frame frame, int costBytes) implements Push {
        @Override
        public int bytes() {
            return frame.body().readableBytes();
        }

        @Override
        public void send() {
            connection.sendPaced(frame);
        }

        @Override
        public void discard() {
            frame.body().release();
        }
    }

    @Override
    public void onConfig(
            long version, GroupSettings.Mode mode, SubscriptionSettings settings, Set<Integer> pausedQueues) {
        push(
                Call.CONFIG,
                new ConfigPush(
                        subscription,
                        version,
                        mode == GroupSettings.Mode.BROADCAST,
                        mode == GroupSettings.Mode.SHARED,
                        settings,
                        List.copyOf(pausedQueues)));
    }

    @Override
    public void onGrant(int queue, long token, long offset) {
        push(Call.GRANT, new QueueGrant(subscription, queue, token, offset));
    }

    @Override
    public void onRevoke(int queue, long token) {
        push(Call.REVOKE, new Revoke(subscription, queue, token));
    }

    @Override
    public void onEnded(@Nullable SluiceException reason) {
        if (reason != null) {
            push(Call.ENDED, new Ended(subscription, reason.code(), reason.getMessage()));
        }
        onOver.run();
    }

    @Override
    public Push encode(int queue, long token, long nextOffset, List<StoredBatch> batches, boolean mayRetain) {

        Deliver deliver = new Deliver(subscription, queue, token, nextOffset, batches);
        Frame frame = Call.DELIVER.oneWay(mayRetain ? deliver.withoutCopying() : deliver, connection.allocator());
        return new Encoded(connection, frame, deliver.costBytes());
    }

    private void push(Call call, Body body) {
        connection.send(call.oneWay(body, connection.allocator()));
    }
}
