package io.sluice.cli.table;

import io.sluice.admin.body.Json;
import io.sluice.catalog.ReplicaSet;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.model.Text;
import io.sluice.ops.view.BrokerView;
import io.sluice.ops.view.RebalanceView;
import io.sluice.ops.view.ReplicationView;
import io.sluice.store.archive.ArchiveStatus;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Brokers and rebalance plans, for people. */
public final class BrokerTables {
    private BrokerTables() {}

    public static void list(List<BrokerView> brokers, Output out) {
        new Columns<>(brokers)
                .add("BROKER", BrokerView::name)
                .add("CLUSTER", BrokerView::cluster)
                .add("ADDRESS", broker -> Objects.requireNonNullElse(broker.address(), "offline"))
                .add("KIND", BrokerView::kind)
                .add("MODE", BrokerView::mode)
                .add("QUEUES", BrokerView::queues)
                .add("LEAVING", BrokerView::leavingQueues)
                .add("LOG", broker -> bytes(broker, BrokerView.Storage::logBytes))
                .add("ARCHIVE", BrokerTables::archive)
                .add("FREE", broker -> bytes(broker, BrokerView.Storage::freeBytes))
                .add("IN SYNC", broker -> inSync(broker.replication()))
                .add("VERSION", BrokerView::version)
                .printTo(out);
    }

    /** Nothing, for a healthy broker that has one node. */
    public static void replicas(BrokerView broker, Output out) {
        ReplicationView replication = broker.replication();
        if (replication == null || (replication.replicas().size() < 2 && replication.trouble() == null)) {
            return;
        }
        Table table = new Table().row("NODE", "ID", "STANDING", "LAG", "ZONE", "MOVE");
        for (ReplicationView.Replica each : replication.replicas()) {
            table.row(
                    each.node(),
                    each.brokerId(),
                    each.node().equals(replication.master())
                            ? "master, epoch " + replication.epoch()
                            : Json.name(each.standing()),
                    each.lagBytes() == null ? "?" : Text.bytes(each.lagBytes()),
                    each.zone(),
                    each.move());
        }
        out.line("");
        table.printTo(out);
        if (broker.error() != null) {
            out.line("That is as last recorded: the master did not answer.");
        }
        if (replication.trouble() != null) {
            out.line(replication.trouble());
        }
    }

    public static void plan(RebalanceView plan, Output out) {
        Table loads = new Table().row("BROKER", "CLUSTER", "QUEUES", "AFTER");
        plan.brokers().forEach(on -> loads.row(on.broker(), on.cluster(), on.queues(), on.queuesAfter()));
        loads.printTo(out);
        out.line("");
        if (plan.moves().isEmpty()) {
            out.line("The skew is " + plan.skew() + ", and there is nothing to move.");
            return;
        }
        Table moves = new Table().row("TOPIC", "FROM", "TO", "QUEUES");
        plan.moves().forEach(move -> moves.row(move.topic(), move.from(), move.to(), move.queues()));
        moves.printTo(out);
        out.line("");
        out.line("The skew goes from %s to %s.%s"
                .formatted(
                        plan.skew(), plan.skewAfter(), plan.complete() ? "" : " Another plan must follow this one."));
        out.line("To make these moves, repeat the command with: --apply " + plan.plan());
    }

    private static String inSync(@Nullable ReplicationView replication) {
        if (replication == null) {
            return "-";
        }
        long count = replication.replicas().stream()
                .filter(each -> each.standing() == ReplicaSet.Standing.IN_SYNC)
                .count();
        return count + " of " + Math.max(replication.wanted(), count);
    }

    private static String archive(BrokerView broker) {
        ArchiveStatus archive =
                broker.storage() == null ? null : broker.storage().archive();
        return archive == null
                ? "?"
                : Text.bytes(archive.bytes())
                        + (archive.lagBytes() == 0 ? "" : ", " + Text.bytes(archive.lagBytes()) + " waiting");
    }

    private static String bytes(BrokerView broker, ToLongFunction<BrokerView.Storage> size) {
        return broker.storage() == null ? "?" : Text.bytes(size.applyAsLong(broker.storage()));
    }
}
