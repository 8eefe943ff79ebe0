package io.sluice.ops.topic;

import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.Requests;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RequestView;
import io.vertx.core.Context;
import org.jspecify.annotations.Nullable;

/** Lists, files and decides requests for topics. */
public record RequestOps(CatalogStore catalog, Context context) implements CatalogOps {
    public Page<RequestView> list(TopicRequest.@Nullable Status status, Paging paging) {
        return paging.byName(
                catalog.current().governance().requests().values().stream()
                        .filter(request -> status == null || request.status() == status)
                        .map(RequestView::of),
                RequestView::name);
    }

    public RequestView show(String name) {
        return RequestView.of(Requests.find(catalog.current(), name, null));
    }

    public Action<RequestView> applyAndShow(String name, Command command) {
        return act(command).map(after -> RequestView.of(Requests.find(after, name, null)));
    }
}
