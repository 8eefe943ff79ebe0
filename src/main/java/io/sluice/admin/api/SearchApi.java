package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.TOPIC_READER;

import io.sluice.admin.body.BadField;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.broker.find.Lookup;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.ops.message.ReadOps;
import io.sluice.ops.message.Search;
import io.sluice.ops.message.TopicTail;
import io.sluice.ops.view.FoundMessages;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** The endpoints that look through all of a topic's queues. */
final class SearchApi {
    static final int MAX_TAILS = 64;

    private static final Parameter<String> KEY = Parameter.text("key", "A message's whole key, or one word of it.");
    private static final Parameter<String> ID = Parameter.text("id", "A message's id, or RocketMQ's offset id for it.");
    private static final Parameter<String> TAGS = Parameter.text(
                    "tags", "Only these tags, such as paid || refunded, or a condition: sql: amount > 100.")
            .orElse("*");
    private static final Parameter<Instant> FROM = Parameter.time("from", "Only those stored then or later.");
    private static final Parameter<Instant> TO = Parameter.time("to", "Only those stored then or earlier.");
    private static final Parameter<Boolean> LATEST =
            Parameter.flag("latest", "The newest first. Not with a key, an id or a time.");
    private static final Parameter<String> AFTER =
            Parameter.text("after", "An event's id, to resume after it. Last-Event-ID overrides it.");

    private final ReadOps reads;
    private final Budget readBudget;
    private final Budget tailBudget;
    private final Vertx vertx;
    private int tails;

    /** Tails have a budget of their own, because a slow client holds its share for long. */
    SearchApi(ReadOps reads, Budget readBudget, Budget tailBudget, Vertx vertx) {
        this.reads = reads;
        this.readBudget = readBudget;
        this.tailBudget = tailBudget;
        this.vertx = vertx;
    }

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(
                                TopicApi.TOPIC + "/search",
                                TOPIC_READER,
                                "Finds messages by key or id or the latest, newest first, or by time, oldest first.")
                        .taking(KEY, ID, LATEST, TAGS, FROM, TO, Parameter.LIMIT, Parameter.CURSOR, Parameter.ENCODING)
                        .reserving(readBudget, MessageApi.READ_BYTES)
                        .answering(FoundMessages.class, this::search),
                Endpoint.get(
                                TopicApi.TOPIC + "/tail",
                                TOPIC_READER,
                                "Streams messages as they are stored, as server-sent events.")
                        .taking(TAGS, FROM, AFTER, Parameter.ENCODING)
                        .writing(EventStream.MEDIA_TYPE, this::tail));
    }

    private Future<FoundMessages> search(Exchange http) {
        return reads.search(http.name(), searchIn(http), http.paging(), http.get(Parameter.ENCODING));
    }

    private Future<Void> tail(Exchange http) {
        if (tails >= MAX_TAILS) {
            throw ErrorCode.UNAVAILABLE.exception(MAX_TAILS + " tails are open here, which is the limit.");
        }
        String resumed = http.header("Last-Event-ID");
        String cursor = resumed == null || resumed.isEmpty() ? http.find(AFTER) : resumed;
        Future<TopicTail> tail =
                reads.tail(new TopicTail.Request(http.name(), searchIn(http), cursor, http.get(Parameter.ENCODING)));
        tails++;
        return tail.compose(pinned -> new EventStream(http, pinned, tailBudget, vertx).run())
                .andThen(done -> tails--);
    }

    private static Search searchIn(Exchange http) {
        String key = http.find(KEY);
        String id = http.find(ID);
        if (key != null && id != null) {
            throw new BadField("id", "Give at most one of 'key' and 'id'.");
        }
        String text = key != null ? key : id;
        if (text != null && text.isBlank()) {
            throw new BadField(key != null ? "key" : "id", "There is nothing to search for.");
        }
        Instant from = http.find(FROM);
        Instant to = http.find(TO);
        if (from != null && to != null && to.isBefore(from)) {
            throw new BadField("to", "'to' is before 'from'.");
        }
        boolean latest = http.get(LATEST);
        if (latest && (text != null || from != null || to != null)) {
            throw new BadField("latest", "'latest' cannot be given with a key, an id or a time.");
        }
        Lookup.By by = key != null ? Lookup.By.KEY : Lookup.By.ID;
        Lookup.By order = latest ? Lookup.By.LATEST : Lookup.By.TIME;
        return new Search(
                text == null ? order : by,
                Objects.requireNonNullElse(text, ""),
                BadField.blame("tags", () -> Filter.parse(http.get(TAGS))),
                from == null ? 0 : Math.max(1, from.toEpochMilli()),
                to == null ? Long.MAX_VALUE : to.toEpochMilli());
    }
}
