package io.sluice.ops.settings;

import io.sluice.catalog.Node;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.NodeQuestion;
import io.sluice.thread.Threads;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks any node for its {@link SettingsReport}, for one event loop. Other nodes are reached over the event bus. */
public record SettingsAccess(OwnSettings own, CatalogStore catalog, Context context) {
    static final NodeQuestion<Question, SettingsReport> QUESTION =
            new NodeQuestion<>("settings", Question.class, SettingsReport.class);

    private static final long CATCH_UP_WITHIN_MS = 2000;

    /** {@code index} is that of the asker's catalog, whose overrides the answer should show. */
    record Question(long index, @Nullable Map<String, String> tried) {}

    /** {@code tried} are overrides that the node is to check, and not to use. */
    public Future<SettingsReport> ask(Node node, @Nullable Map<String, String> tried) {
        Question question = new Question(catalog.current().index(), tried);
        if (node.id().equals(own.nodeId())) {
            return answer(question);
        }
        return QUESTION.ask(node, question, context);
    }

    /** A node that is behind answers all the same, since those are the settings that it runs with. */
    Future<SettingsReport> answer(Question question) {
        return context.executeBlocking(
                () -> {
                    Threads.poll(() -> catalog.current().index() >= question.index(), CATCH_UP_WITHIN_MS);
                    return SettingsReport.of(own, question.tried());
                },
                false);
    }
}
