package io.sluice.catalog.command;

import io.sluice.catalog.KeyValue;
import io.sluice.catalog.PolicyChange;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.access.Access;
import io.sluice.catalog.access.Quota;
import io.sluice.catalog.access.SendToken;
import io.sluice.catalog.access.User;
import io.sluice.catalog.common.Edits;
import io.sluice.catalog.policy.Alerting;
import io.sluice.catalog.policy.CreationLimits;
import io.sluice.catalog.policy.CreationRate;
import io.sluice.catalog.policy.Rule;
import io.sluice.catalog.policy.Template;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Draft} that is about governance. */
final class PolicyEdit {
    final Pending<Rule> rules = new Pending<>();
    final Pending<Template> templates = new Pending<>();
    final Pending<TopicRequest> requests = new Pending<>();
    final Pending<String> baseline = new Pending<>();
    final Pending<User> users = new Pending<>();
    final Pending<SendToken> sendTokens = new Pending<>();
    final Pending<Quota> quotas = new Pending<>();
    final Pending<KeyValue> keyValues = new Pending<>();
    private @Nullable CreationLimits limits;
    private @Nullable CreationRate creationRate;
    private @Nullable Alerting alerting;

    static final class Pending<T> {
        private final List<T> put = new ArrayList<>();
        private final List<String> deleted = new ArrayList<>();

        /** Of two with one key, the later counts. */
        void put(T record) {
            put.add(record);
        }

        void delete(String key) {
            deleted.add(key);
        }

        private @Nullable Edits<T> finish() {
            return put.isEmpty() && deleted.isEmpty() ? null : new Edits<>(put, deleted);
        }
    }

    void put(CreationLimits changed) {
        limits = changed;
    }

    void put(CreationRate changed) {
        creationRate = changed;
    }

    void put(Alerting changed) {
        alerting = changed;
    }

    /** Null if there is nothing in it. */
    @Nullable
    PolicyChange finish(long version) {
        Edits<String> names = baseline.finish();
        Access.Difference access = new Access.Difference(users.finish(), sendTokens.finish(), quotas.finish());
        PolicyChange change = new PolicyChange(
                rules.finish(),
                templates.finish(),
                requests.finish(),
                names,
                names == null ? null : version,
                limits,
                creationRate,
                alerting,
                access.equals(new Access.Difference(null, null, null)) ? null : access,
                keyValues.finish());
        return change.equals(new PolicyChange(null, null, null, null, null, null, null, null, null, null))
                ? null
                : change;
    }
}
