package io.sluice.cli;

import io.sluice.admin.body.Json;
import io.sluice.model.Text;
import io.sluice.ops.view.BrokerView;
import io.sluice.ops.view.RebalanceView;
import java.util.List;
import java.util.Objects;

/** Brokers and rebalance plans, for people. */
final class BrokerTables {
    private BrokerTables() {}

    static void list(List<BrokerView> brokers, Output out) {
        Table table = new Table()
                .row("BROKER", "CLUSTER", "ADDRESS", "KIND", "MODE", "QUEUES", "LEAVING", "LOG", "FREE", "VERSION");
        for (BrokerView broker : brokers) {
            BrokerView.Storage storage = broker.storage();
            table.row(
                    broker.name(),
                    broker.cluster(),
                    Objects.requireNonNullElse(broker.address(), "offline"),
                    Json.name(broker.kind()),
                    Json.name(broker.mode()),
                    broker.queues(),
                    broker.leavingQueues(),
                    storage == null ? "?" : Text.bytes(storage.logBytes()),
                    storage == null ? "?" : Text.bytes(storage.freeBytes()),
                    broker.version());
        }
        table.printTo(out, "");
    }

    static void plan(RebalanceView plan, Output out) {
        Table loads = new Table().row("BROKER", "CLUSTER", "QUEUES", "AFTER");
        plan.brokers().forEach(on -> loads.row(on.broker(), on.cluster(), on.queues(), on.queuesAfter()));
        loads.printTo(out, "");
        out.line("");
        if (plan.moves().isEmpty()) {
            out.line("The skew is " + plan.skew() + ", and there is nothing to move.");
            return;
        }
        Table moves = new Table().row("TOPIC", "FROM", "TO", "QUEUES");
        plan.moves().forEach(move -> moves.row(move.topic(), move.from(), move.to(), move.queues()));
        moves.printTo(out, "");
        out.line("");
        out.line("The skew goes from %s to %s.%s"
                .formatted(
                        plan.skew(), plan.skewAfter(), plan.complete() ? "" : " Another plan must follow this one."));
        out.line("To make these moves, repeat the command with: --apply " + plan.plan());
    }
}
