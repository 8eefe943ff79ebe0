package io.sluice.ops.common;

import io.sluice.model.SluiceException;
import io.sluice.ops.view.Preview;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A change that has not been made yet. It can be run, or tried without any effect. */
public final class Action<T> {
    private final Supplier<Future<Preview>> preview;
    private final Supplier<Future<T>> run;

    public Action(Supplier<Future<Preview>> preview, Supplier<Future<T>> run) {
        this.preview = preview;
        this.run = run;
    }

    /** One that takes a question to work out. */
    public static <T> Action<T> later(Future<Action<T>> found) {
        return new Action<>(() -> found.compose(Action::preview), () -> found.compose(Action::run));
    }

    public Future<T> run() {
        return run.get();
    }

    public Future<Preview> preview() {
        return preview.get();
    }

    /** For the real run only. */
    public <R> Action<R> then(Function<T, Future<R>> next) {
        return new Action<>(preview, () -> run().compose(next));
    }

    /** For the real run only. */
    public <R> Action<R> map(Function<T, R> next) {
        return new Action<>(preview, () -> run().map(next));
    }

    public Action<T> rewording(UnaryOperator<SluiceException> reword) {
        Function<Throwable, SluiceException> refusal = failure -> reword.apply(SluiceException.from(failure));
        return new Action<>(
                () -> preview().recover(failure -> Future.failedFuture(refusal.apply(failure))),
                () -> run().recover(failure -> Future.failedFuture(refusal.apply(failure))));
    }

    /** A check that comes before either. */
    public Action<T> after(Supplier<Future<?>> check) {
        return new Action<>(
                () -> check.get().compose(passed -> preview()),
                () -> check.get().compose(passed -> run()));
    }

    public Action<T> losing(Supplier<Future<List<String>>> losses) {
        return new Action<>(() -> preview().compose(found -> losses.get().map(found::losing)), run);
    }
}
