package io.sluice.ops.common;

import io.sluice.model.BadSetting;
import io.sluice.model.SluiceException;
import io.sluice.ops.view.Effect;
import io.sluice.ops.view.Preview;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A change that has not been made yet. It can be run, or tried without any effect. */
public final class Action<T> {
    private final Supplier<Future<Preview>> preview;
    private final Function<@Nullable Bounds, Future<T>> run;

    /** One that destroys nothing, and so has no bounds. */
    public Action(Supplier<Future<Preview>> preview, Supplier<Future<T>> run) {
        this(
                preview,
                bounds -> bounds == null
                        ? run.get()
                        : Future.failedFuture(new BadSetting("bounds", "did not come from a dry run of this change.")));
    }

    /** One whose run stays within the bounds of its preview, if it is given them. */
    public Action(Supplier<Future<Preview>> preview, Function<@Nullable Bounds, Future<T>> run) {
        this.preview = preview;
        this.run = run;
    }

    /** One that takes a question to work out. */
    public static <T> Action<T> later(Future<Action<T>> found) {
        return new Action<>(
                () -> found.compose(Action::preview), bounds -> found.compose(action -> action.run(bounds)));
    }

    public Future<T> run() {
        return run(null);
    }

    public Future<T> run(@Nullable Bounds confirmed) {
        return run.apply(confirmed);
    }

    public Future<Preview> preview() {
        return preview.get();
    }

    /** For the real run only. */
    public <R> Action<R> then(Function<T, Future<R>> next) {
        return new Action<>(preview, bounds -> run(bounds).compose(next));
    }

    /** For the real run only. */
    public <R> Action<R> map(Function<T, R> next) {
        return new Action<>(preview, bounds -> run(bounds).map(next));
    }

    public Action<T> rewording(UnaryOperator<SluiceException> reword) {
        Function<Throwable, SluiceException> refusal = failure -> reword.apply(SluiceException.from(failure));
        return new Action<>(
                () -> preview().recover(failure -> Future.failedFuture(refusal.apply(failure))),
                bounds -> run(bounds).recover(failure -> Future.failedFuture(refusal.apply(failure))));
    }

    /** A check that comes before either. */
    public Action<T> after(Supplier<Future<?>> check) {
        return new Action<>(
                () -> check.get().compose(passed -> preview()),
                bounds -> check.get().compose(passed -> run(bounds)));
    }

    /**
     * For a destructive change whose summary and differences say all. A run with bounds is refused if they have
     * changed.
     */
    public Action<T> destructive() {
        return confirming(() ->
                preview().map(found -> withBounds(found, List.of()).showing(found.differences())));
    }

    /**
     * For a destructive change that is made whole or not at all. A run with bounds counts the losses again, just
     * before the change, and is refused if there are more. The losses stand in for the differences, whose fields say
     * nothing of what goes with a record.
     */
    public Action<T> losing(Supplier<Future<List<Effect>>> losses) {
        return confirming(() -> preview().compose(found -> losses.get().map(lost -> withBounds(found, lost))));
    }

    private Action<T> confirming(Supplier<Future<Preview>> bounded) {
        return new Action<>(
                bounded,
                bounds -> bounds == null
                        ? run()
                        : bounded.get().compose(now -> {
                            bounds.checkCovers(Bounds.parse(Objects.requireNonNull(now.bounds())));
                            return run();
                        }));
    }

    private static Preview withBounds(Preview found, List<Effect> lost) {
        // What a record would become has the next version in it, which any other change moves.
        List<String> before = found.differences().stream()
                .map(each -> each.field() + "=" + each.before())
                .toList();
        Bounds bounds = Bounds.around(Bounds.digestOf(found.summary(), before), lost);
        return Preview.destructive(found.action(), found.summary(), lost, bounds.toString());
    }
}
