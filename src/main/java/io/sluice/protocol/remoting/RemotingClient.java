package io.sluice.protocol.remoting;

import io.netty.buffer.Unpooled;
import io.sluice.broker.api.PullClient;
import io.sluice.model.Filter;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Map;

/** The requests that the broker sends to the client on one connection, in the encoding that the client last used. */
final class RemotingClient implements PullClient {
    private final Connection connection;
    private final RunningInfos infos;
    private final boolean isVipChannel;
    private Frame.Encoding encoding = Frame.Encoding.JSON;
    private int version;

    RemotingClient(Connection connection, Vertx vertx, boolean isVipChannel) {
        this.connection = connection;
        this.infos = new RunningInfos(this, vertx);
        this.isVipChannel = isVipChannel;
    }

    @Override
    public boolean isSideChannel() {
        return isVipChannel;
    }

    @Override
    public void onMembersChanged(String group) {
        send(Frame.Kind.ONE_WAY, RequestCode.MEMBERS_CHANGED, 0, new Fields().put("consumerGroup", group));
    }

    @Override
    public Future<Map<String, Filter>> askFilters(String group) {
        return infos.ask(group).map(info -> HeartbeatSubscriptions.filters(info.subscriptions()));
    }

    RunningInfos infos() {
        return infos;
    }

    void noteRequest(Frame request) {
        encoding = request.encoding();
        version = request.version();
    }

    void send(Frame.Kind kind, RequestCode code, int opaque, Fields fields) {
        connection.send(new Frame(encoding, kind, code.number(), version, opaque, null, fields, Unpooled.EMPTY_BUFFER));
    }
}
