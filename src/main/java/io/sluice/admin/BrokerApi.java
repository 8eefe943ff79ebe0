package io.sluice.admin;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.PATCH;
import static io.vertx.core.http.HttpMethod.POST;

import io.sluice.admin.body.BrokerChange;
import io.sluice.admin.body.Drain;
import io.sluice.ops.BrokerOps;
import io.sluice.ops.view.BrokerView;
import io.vertx.core.Future;
import java.util.List;

/** The endpoints for one broker. */
record BrokerApi(BrokerOps brokers, Budget budget) {
    private static final String BROKER = Endpoint.API + "/brokers/:name";

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.of(GET, BROKER, http -> answer(http, brokers.show(http.name()))),
                Endpoint.of(PATCH, BROKER, this::change),
                Endpoint.of(DELETE, BROKER, this::remove).taking(List.of("reason")),
                Endpoint.of(POST, BROKER + "/drain", this::drain));
    }

    private Future<Void> change(Exchange http) {
        Long version = http.expectedVersion();
        return answer(
                http,
                http.smallBody(budget, BrokerChange.class)
                        .compose(body -> brokers.change(
                                http.name(),
                                body.checkedKind(),
                                body.checkedMode(),
                                version,
                                http.cause(body.reason()))));
    }

    private Future<Void> drain(Exchange http) {
        return answer(
                http,
                http.smallBody(budget, Drain.class)
                        .compose(body -> brokers.drain(http.name(), body.checkedTo(), http.cause(body.reason()))));
    }

    private Future<Void> remove(Exchange http) {
        return brokers.remove(http.name(), http.cause(http.query().text("reason")))
                .compose(removed -> http.answerNothing());
    }

    private static Future<Void> answer(Exchange http, Future<BrokerView> result) {
        return result.compose(broker -> http.answer(broker, broker.version()));
    }
}
