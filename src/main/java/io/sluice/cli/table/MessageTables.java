package io.sluice.cli.table;

import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.model.Receipt;
import io.sluice.ops.view.BrokerError;
import io.sluice.ops.view.Deliveries;
import io.sluice.ops.view.MessageView;
import io.sluice.ops.view.SendResults;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Messages, for people. A long body is cut short; {@code --json} has all of it. */
public final class MessageTables {
    private static final int MAX_BODY_CHARACTERS = 200;

    private MessageTables() {}

    public static void list(List<MessageView> messages, Output out) {
        Table table = new Table().row("STORED", "PLACE", "ID", "KEY", "TAG", "BODY");
        messages.forEach(message -> table.row(cells(message)));
        table.printTo(out);
    }

    /** Adds all of a message to a table of names and values. */
    public static Table addWhole(Table table, MessageView message) {
        table.row("message id", message.messageId())
                .row("topic", message.topic())
                .row("key", message.key())
                .row("tag", message.tag());
        message.properties().forEach(table::row);
        return table.row(
                message.bodyBase64() != null ? "body, base64" : "body",
                Stream.of(message.body(), message.bodyBase64(), message.bodyError())
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(""));
    }

    /** For a stream, whose columns cannot be measured first. */
    public static void line(MessageView message, Output out) {
        new Table().row(cells(message)).printTo(out);
    }

    public static void deliveries(Deliveries deliveries, Output out) {
        Table table = new Table().row("RECEIPT", "ATTEMPT", "KEY", "TAG", "BODY");
        for (Deliveries.Item item : deliveries.items()) {
            MessageView message = item.message();
            table.row(item.receipt(), item.attempt(), message.key(), message.tag(), body(message));
        }
        table.printTo(out);
    }

    public static void results(SendResults sent, Output out) {
        Table table = new Table().row("OUTCOME", "PLACE", "ID OR REASON");
        for (SendResults.Result result : sent.results()) {
            Receipt receipt = result.receipt();
            table.row(
                    result.outcome(),
                    receipt == null ? "-" : place(receipt.broker(), receipt.queue(), receipt.offset()),
                    receipt == null ? Table.text(result.detail()) : receipt.messageId());
        }
        table.printTo(out);
    }

    /** After the answer has been printed. */
    public static void checkReached(List<BrokerError> unreachable) {
        if (!unreachable.isEmpty()) {
            throw new CommandFailure(
                    Exit.FAILED,
                    unreachable.stream()
                            .map(each -> "The result leaves out " + each.broker() + ". " + each.error())
                            .distinct()
                            .collect(Collectors.joining(" ")));
        }
    }

    private static Object[] cells(MessageView message) {
        return new Object[] {
            message.storedAt(),
            place(message.broker(), message.queue(), message.offset()),
            message.messageId(),
            Table.text(message.key()),
            Table.text(message.tag()),
            body(message)
        };
    }

    private static String place(@Nullable String broker, int queue, long offset) {
        return broker + ":" + queue + ":" + (offset < 0 ? "delayed" : Long.toString(offset));
    }

    private static String body(MessageView message) {
        String text = message.body() != null
                ? message.body()
                : message.bodyBase64() != null ? "base64:" + message.bodyBase64() : "(" + message.bodyError() + ")";
        return text.codePointCount(0, text.length()) <= MAX_BODY_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_BODY_CHARACTERS)) + "...";
    }
}
