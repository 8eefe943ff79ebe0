package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.model.Address;
import io.sluice.model.BrokerRoute;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.TopicRoute;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;

/** A topic's route. */
public record RouteAnswer(TopicRoute route) implements Body {
    private static final int MAX_BROKERS = 10_000;

    public static RouteAnswer read(ByteBuf in) {
        return new RouteAnswer(new TopicRoute(
                Bytes.readText(in),
                in.readLong(),
                in.readLong(),
                Bytes.readList(in, MAX_BROKERS, RouteAnswer::readBroker)));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeText(out, route.topic());
        out.writeLong(route.id()).writeLong(route.version());
        Bytes.writeList(out, route.brokers(), RouteAnswer::writeBroker);
    }

    private static BrokerRoute readBroker(ByteBuf in) {
        String cluster = Bytes.readText(in);
        String broker = Bytes.readText(in);
        String master = Bytes.readText(in);
        Queues queues = new Queues(in.readInt(), in.readInt(), Permission.ofBits(in.readByte()));
        return new BrokerRoute(cluster, broker, master.isEmpty() ? null : Address.parse(master), queues);
    }

    private static void writeBroker(BrokerRoute broker, ByteBuf out) {
        Bytes.writeText(out, broker.cluster());
        Bytes.writeText(out, broker.broker());
        Bytes.writeText(out, broker.master() == null ? "" : broker.master().toString());
        Queues queues = broker.queues();
        out.writeInt(queues.readQueues()).writeInt(queues.writeQueues());
        out.writeByte(queues.permission().bits());
    }
}
