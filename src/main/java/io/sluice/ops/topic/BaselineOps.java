package io.sluice.ops.topic;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Governance;
import io.sluice.catalog.command.ChangeBaseline;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.BaselineView;
import io.sluice.ops.view.Page;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows and changes the list of the topics that are meant to exist. */
public record BaselineOps(CatalogStore catalog, Context context) implements CatalogOps {
    public Future<BaselineView> show() {
        return view(catalog.current());
    }

    public Future<Page<BaselineView.Entry>> names(@Nullable Boolean exists, Paging paging) {
        Catalog now = catalog.current();
        Stream<BaselineView.Entry> entries = now.governance().baseline().keySet().stream()
                .map(name -> new BaselineView.Entry(name, now.findTopic(name) != null))
                .filter(entry -> exists == null || exists == entry.exists());
        return context.executeBlocking(() -> paging.byName(entries, BaselineView.Entry::name), false);
    }

    public Action<BaselineView> change(ChangeBaseline command) {
        return (command.replace() ? act(command).destructive() : act(command)).then(this::view);
    }

    private Future<BaselineView> view(Catalog now) {
        Governance governance = now.governance();
        Set<String> names = governance.baseline().keySet();
        return context.executeBlocking(
                () -> new BaselineView(
                        governance.baselineVersion(),
                        names.size(),
                        now.topics().stream().filter(governance::isWild).count(),
                        names.stream()
                                .filter(name -> now.findTopic(name) == null)
                                .count()),
                false);
    }
}
