package io.sluice.admin;

import io.sluice.broker.operate.LocalMasters;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.model.ErrorCode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether a node is alive and ready, and if not what it is waiting for. Thread-safe. */
public final class NodeHealth {
    /** Why a node is not ready. */
    public enum Reason {
        STARTING("The node is starting."),
        QUORUM("The node is waiting for a quorum of its cluster."),
        RECOVERY("The node is recovering its log."),
        ROUTES("The node is waiting for the other brokers' routes."),
        PEERS("The node is waiting until the other nodes reach it."),
        REPLICAS("The node is waiting for its replicas to be in sync."),
        STOPPING("The node is stopping."),
        LOG_STOPPED("The log has stopped. Restart the node.");

        private final String text;

        Reason(String text) {
            this.text = text;
        }
    }

    /** {@code detail} is a sentence, or empty. It may name brokers and other nodes. */
    public record Unready(Reason reason, String detail) {}

    private final LocalMasters masters;
    private final boolean showsDetails;
    private volatile @Nullable Unready phase = new Unready(Reason.STARTING, "");
    private volatile Supplier<@Nullable Unready> cluster = () -> null;

    /** Anyone may ask for a node's health, so where access is controlled the details are only in its log. */
    public NodeHealth(LocalMasters masters, boolean showsDetails) {
        this.masters = masters;
        this.showsDetails = showsDetails;
    }

    /** For a node that is starting or stopping. */
    public void enter(Reason reason, String detail) {
        phase = new Unready(reason, detail);
    }

    /** Every role serves. From now on {@code check} says whether the node is ready, without blocking. */
    public void serve(Supplier<@Nullable Unready> check) {
        cluster = check;
        phase = null;
    }

    /** Whether it has started and is not stopping, be it ready or not. */
    public boolean isServing() {
        return phase == null;
    }

    /** Null if it is ready. A full disk leaves it so, because it still serves reads. */
    public @Nullable Unready unready() {
        if (hasStoppedLog()) {
            return new Unready(Reason.LOG_STOPPED, "");
        }
        Unready passing = phase;
        return passing != null ? passing : cluster.get();
    }

    /** Throws if only a restart can help. */
    public void checkLive() {
        if (hasStoppedLog()) {
            throw ErrorCode.STORE_FAILED.exception(Reason.LOG_STOPPED.text);
        }
    }

    public void checkReady() {
        checkLive();
        Unready unready = unready();
        if (unready != null) {
            String detail = showsDetails && !unready.detail().isEmpty() ? " " + unready.detail() : "";
            throw ErrorCode.UNAVAILABLE.exception(unready.reason().text + detail);
        }
    }

    private boolean hasStoppedLog() {
        return masters.storages().stream().anyMatch(StorageProbe::logHasStopped);
    }
}
