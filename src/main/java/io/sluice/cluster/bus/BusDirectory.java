package io.sluice.cluster.bus;

import io.sluice.cluster.ClusterPorts;
import io.sluice.model.Address;
import io.vertx.core.Completable;
import io.vertx.core.Vertx;
import io.vertx.core.shareddata.AsyncMap;
import io.vertx.core.shareddata.Counter;
import io.vertx.core.shareddata.Lock;
import io.vertx.core.spi.cluster.ClusterManager;
import io.vertx.core.spi.cluster.NodeInfo;
import io.vertx.core.spi.cluster.NodeListener;
import io.vertx.core.spi.cluster.RegistrationInfo;
import io.vertx.core.spi.cluster.RegistrationListener;
import java.util.List;
import java.util.Map;

/**
 * Tells Vert.x which node listens at an address of the event bus. Each {@link BusAddress} says that itself, so this
 * keeps nothing, and the bus works whatever state Hazelcast is in. Vert.x's shared data is not used.
 */
final class BusDirectory implements ClusterManager {
    private final Address own;

    /** To Vert.x, a node's id is the address of its {@code clusterPort}. */
    BusDirectory(Address own) {
        this.own = own;
    }

    @Override
    public String getNodeId() {
        return own.toString();
    }

    @Override
    public List<String> getNodes() {
        return List.of(getNodeId());
    }

    @Override
    public NodeInfo getNodeInfo() {
        return infoOf(own);
    }

    @Override
    public void getNodeInfo(String nodeId, Completable<NodeInfo> found) {
        found.succeed(infoOf(Address.parse(nodeId)));
    }

    @Override
    public void getRegistrations(String address, Completable<List<RegistrationInfo>> found) {
        int at = address.lastIndexOf(BusAddress.SEPARATOR);
        found.succeed(at < 0 ? List.of() : List.of(new RegistrationInfo(address.substring(at + 1), 0, false)));
    }

    @Override
    public void addRegistration(String address, RegistrationInfo entry, Completable<Void> done) {
        done.succeed();
    }

    @Override
    public void removeRegistration(String address, RegistrationInfo entry, Completable<Void> done) {
        done.succeed();
    }

    @Override
    public void setNodeInfo(NodeInfo info, Completable<Void> done) {
        done.succeed();
    }

    @Override
    public void join(Completable<Void> done) {
        done.succeed();
    }

    @Override
    public void leave(Completable<Void> done) {
        done.succeed();
    }

    @Override
    public boolean isActive() {
        return true;
    }

    @Override
    public void init(Vertx vertx) {}

    @Override
    public void nodeListener(NodeListener listener) {}

    @Override
    public void registrationListener(RegistrationListener listener) {}

    @Override
    public <K, V> void getAsyncMap(String name, Completable<AsyncMap<K, V>> found) {
        found.fail(new UnsupportedOperationException(name));
    }

    @Override
    public <K, V> Map<K, V> getSyncMap(String name) {
        throw new UnsupportedOperationException(name);
    }

    @Override
    public void getLockWithTimeout(String name, long timeout, Completable<Lock> found) {
        found.fail(new UnsupportedOperationException(name));
    }

    @Override
    public void getCounter(String name, Completable<Counter> found) {
        found.fail(new UnsupportedOperationException(name));
    }

    private static NodeInfo infoOf(Address node) {
        return new NodeInfo(node.host(), ClusterPorts.eventBus(node.port()), null);
    }
}
