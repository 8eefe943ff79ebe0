package io.sluice.ops.cluster;

import io.sluice.broker.operate.BrokerStatus;
import io.sluice.catalog.policy.Alerting;
import io.sluice.config.Units;
import io.sluice.model.Text;
import io.sluice.ops.view.Alert;
import io.sluice.ops.view.Alert.Kind;
import io.sluice.ops.view.Alert.Severity;
import io.sluice.store.archive.ArchiveStatus;
import io.sluice.store.format.Damage;
import io.sluice.thread.BrokerClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the alerts in a broker's status. */
public final class BrokerAlerts {
    private static final long SLOW_ARCHIVE_MS = 120_000;

    private BrokerAlerts() {}

    public static Kind kindOf(Damage damage) {
        return switch (damage.kind()) {
            case LOST -> Kind.DATA_LOST;
            case REDUNDANT -> Kind.REDUNDANT_DAMAGE;
            case TORN_TAIL -> Kind.TORN_TAIL;
        };
    }

    static List<Alert> of(String broker, BrokerStatus status, Alerting settings) {
        List<Alert> alerts = new ArrayList<>();
        if (status.stoppedBy() != null) {
            String message = "The log has stopped (%s), so sends are refused. Check the disk, and restart the node."
                    .formatted(status.stoppedBy());
            alerts.add(new Alert(Kind.LOG_STOPPED, Severity.CRITICAL, broker, message));
        }
        if (status.diskFull()) {
            String message = """
                    The disk has %s free, and sends are refused at the reserve of %s (diskReserveBytes). \
                    Free some space or shorten retention; sends then resume by themselves.\
                    """.formatted(Text.bytes(status.freeBytes()), Text.bytes(status.reserveBytes()));
            alerts.add(new Alert(Kind.DISK_FULL, Severity.CRITICAL, broker, message));
        } else if (isFilling(status, settings.diskPercent())) {
            String message = "The disk has %s free beside a log of %s, and sends will be refused at the reserve of %s."
                    .formatted(
                            Text.bytes(status.freeBytes()),
                            Text.bytes(status.logBytes()),
                            Text.bytes(status.reserveBytes()));
            alerts.add(new Alert(Kind.DISK_FILLING, Severity.WARNING, broker, message));
        }
        String archiving = status.archive() == null ? null : describe(status.archive());
        if (archiving != null) {
            alerts.add(new Alert(Kind.ARCHIVE_FAILING, Severity.CRITICAL, broker, archiving));
        }
        for (Damage damage : status.damage()) {
            Severity severity = damage.kind() == Damage.Kind.LOST ? Severity.CRITICAL : Severity.WARNING;
            alerts.add(new Alert(kindOf(damage), severity, broker, damage.toString()));
        }
        if (status.stuckTransactions() > 0) {
            String message = "No producer has decided %s of its transactions. See: sluice transaction list --stuck"
                    .formatted(status.stuckTransactions());
            alerts.add(new Alert(Kind.STUCK_TRANSACTIONS, Severity.WARNING, broker, message)
                    .counting(status.stuckTransactions()));
        }
        if (status.clockJump() != null) {
            alerts.add(new Alert(Kind.CLOCK_JUMP, Severity.WARNING, broker, describe(status.clockJump())));
        }
        status.webhookFailures()
                .forEach(trouble -> alerts.add(new Alert(Kind.PROXY_FAILING, Severity.WARNING, broker, trouble)));
        return alerts;
    }

    static Alert unreachable(String broker, Throwable failure) {
        String message = "The broker did not give its status: " + failure.getMessage();
        return new Alert(Kind.BROKER_UNREACHABLE, Severity.CRITICAL, broker, message);
    }

    private static @Nullable String describe(ArchiveStatus archive) {
        String kept = archive.lagBytes() == 0
                ? ""
                : " Meanwhile %s of the log that has expired is kept.".formatted(Text.bytes(archive.lagBytes()));
        if (archive.failure() != null) {
            return archive.failure() + kept;
        }
        return archive.lagMs() < SLOW_ARCHIVE_MS
                ? null
                : "The archive at %s is slow: a segment has waited for it for %s.%s"
                        .formatted(
                                archive.location(),
                                Units.formatDuration(Duration.ofSeconds(archive.lagMs() / 1000)),
                                kept);
    }

    private static String describe(BrokerClock.Jump jump) {
        return "The system clock has jumped %s %s. %s Check the machine's time service."
                .formatted(
                        Units.formatDuration(Duration.ofSeconds(Math.abs(jump.byMs()) / 1000)),
                        jump.byMs() > 0 ? "forward" : "back",
                        switch (jump.outcome()) {
                            case FOLLOWED ->
                                "The broker follows it, or was stopped for that long. Nothing expires early.";
                            case IGNORED ->
                                "The broker keeps its own time, and takes the new one if it holds for 10 minutes.";
                            case UNDONE -> "It has since come back, and the broker kept its own time.";
                        });
    }

    /** The share is of the space that the log can have, since others may use most of a disk that is large enough. */
    private static boolean isFilling(BrokerStatus status, int percent) {
        long room = status.freeBytes() - status.reserveBytes();
        return percent > 0 && room < Math.max(status.reserveBytes(), status.logBytes() / percent * (100 - percent));
    }
}
