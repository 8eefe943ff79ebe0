package io.sluice.ops.topic;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.command.ApproveRequest;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.DeleteRequest;
import io.sluice.catalog.command.FileRequest;
import io.sluice.catalog.command.RejectRequest;
import io.sluice.catalog.command.Requests;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RequestView;
import io.sluice.ops.view.TopicView;
import io.vertx.core.Context;
import org.jspecify.annotations.Nullable;

/** Lists, files and decides requests for topics. */
public record RequestOps(CatalogStore catalog, TopicOps topics, Context context) {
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

    public Action<RequestView> file(FileRequest command) {
        return applyAndShow(command.name(), command);
    }

    public Action<TopicView> approve(ApproveRequest command) {
        return topics.applyAndShow(command.name(), command);
    }

    public Action<RequestView> reject(RejectRequest command) {
        return applyAndShow(command.name(), command);
    }

    public Action<Catalog> delete(DeleteRequest command) {
        return Action.of(command, catalog, context);
    }

    private Action<RequestView> applyAndShow(String name, Command command) {
        return Action.of(command, catalog, context).map(after -> RequestView.of(Requests.find(after, name, null)));
    }
}
