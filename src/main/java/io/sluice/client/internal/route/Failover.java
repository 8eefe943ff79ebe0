package io.sluice.client.internal.route;

import io.sluice.model.Address;
import io.sluice.model.SluiceException;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/** Sends a request to one server after another, until one succeeds or fails with an error that is not temporary. */
final class Failover {
    private Failover() {}

    /** Tries each server once, from the index {@code first} round. If none will do, it fails as the last did. */
    static <T> Future<T> ask(List<Address> servers, int first, Function<Address, Future<T>> request) {
        Future<T> answer = request.apply(servers.get(first));
        for (int i = 1; i < servers.size(); i++) {
            Address next = servers.get((first + i) % servers.size());
            answer = answer.recover(
                    failure -> isTemporary(failure) ? request.apply(next) : Future.failedFuture(failure));
        }
        return answer;
    }

    static boolean isTemporary(Throwable failure) {
        return SluiceException.from(failure).code().isTemporary();
    }
}
