package io.sluice.broker.gateway;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.TransactionService;
import io.sluice.security.Caller;
import io.sluice.security.Guard;
import io.sluice.security.SecurityContext;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A client of another node. Its requests cannot be left unread from here, so its answers are held back instead. */
final class ForwardedCaller implements CallerContext {
    /** A round of checks has no more. Any that are dropped are asked again. */
    private static final int MAX_CHECKS = 256;

    private final Context context;
    private final InetSocketAddress address;
    private final SecurityContext principal;
    private final Promise<Void> closed = Promise.promise();
    private final List<TransactionService.Check> checks = new ArrayList<>();
    private Promise<Void> polled = Promise.promise();
    private Promise<Void> resumed = Promise.promise();
    private int holds;

    ForwardedCaller(LinkCall.Origin origin, Guard guard, Context context) {
        this.context = context;
        this.address = origin.from();
        this.principal = guard.newContext(address);
        String user = origin.user();
        if (user != null) {
            // Its own node checks its key at each call.
            principal.identify(new Caller(user, catalog -> true), user);
        }
    }

    void ask(TransactionService.Check check) {
        if (checks.size() < MAX_CHECKS) {
            checks.add(check);
        }
        polled.tryComplete();
    }

    /** It ends the poll before it. */
    Future<LinkCall.Checks> poll() {
        polled.tryComplete();
        Promise<Void> woken = Promise.promise();
        polled = woken;
        context.owner().setTimer(checks.isEmpty() ? LinkCall.POLL_MS : 1, late -> woken.tryComplete());
        return woken.future().map(done -> {
            List<TransactionService.Check> asked = List.copyOf(checks);
            checks.clear();
            return new LinkCall.Checks(asked);
        });
    }

    Future<Void> whenResumed() {
        return holds == 0 ? Future.succeededFuture() : resumed.future();
    }

    void close() {
        polled.tryComplete();
        closed.tryComplete();
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public SecurityContext principal() {
        return principal;
    }

    @Override
    public @Nullable String user() {
        return principal.name();
    }

    @Override
    public void hold() {
        holds++;
    }

    /** Each resume lets the answers so far go. Waiting for the last could take for ever, since more requests come. */
    @Override
    public void resume() {
        holds--;
        Promise<Void> waited = resumed;
        resumed = Promise.promise();
        waited.complete();
    }

    @Override
    public boolean isWritable() {
        return true;
    }

    @Override
    public boolean isOpen() {
        return !closed.future().isComplete();
    }

    @Override
    public Future<Void> closed() {
        return closed.future();
    }
}
