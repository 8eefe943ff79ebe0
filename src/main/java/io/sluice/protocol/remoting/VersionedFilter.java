package io.sluice.protocol.remoting;

import io.sluice.broker.api.PullFilter;
import io.sluice.model.Filter;
import io.sluice.model.SqlFilter;
import io.sluice.model.TagFilter;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.wire.Language;
import io.sluice.wire.frame.Frame;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The filter of one pull, from what it says and what its client's last heartbeat said. */
final class VersionedFilter implements PullFilter {
    private static final int HAS_SUBSCRIPTION = 4;

    private final HeartbeatSubscriptions subscriptions;
    private final String group;
    private final String topic;
    private final @Nullable Filter atArrival;
    private final @Nullable Filter filter;
    private final boolean isUnversioned;
    private final int length;

    /** Throws if the filter is wrong. */
    VersionedFilter(Frame request, HeartbeatSubscriptions subscriptions) {
        Header header = new Header(request.fields());
        this.subscriptions = subscriptions;
        this.group = header.text("consumerGroup");
        this.topic = header.text("topic");
        HeartbeatSubscriptions.Subscribed told = subscribed();
        this.atArrival = told == null ? null : told.filter();
        this.length = header.text("subscription", "").length();
        this.isUnversioned = request.language() == Language.GO;
        this.filter = isUnversioned ? ofGo(header, told, subscriptions.isMember(group)) : of(header, told);
    }

    /** The client applies the tags that it had when it pulled, so it would drop a message for one that it has added. */
    @Override
    public @Nullable Filter current() {
        HeartbeatSubscriptions.Subscribed told = subscribed();
        return atArrival == null || (told != null && told.filter().equals(atArrival)) ? filter : null;
    }

    /** The Go client tells of new tags only with its next heartbeat, so a pull that has waited may be stale. */
    @Override
    public boolean mayBeStaleAfterWaiting() {
        return isUnversioned && atArrival instanceof TagFilter tags && !tags.acceptsAll();
    }

    @Override
    public int length() {
        return length;
    }

    private HeartbeatSubscriptions.@Nullable Subscribed subscribed() {
        return subscriptions.find(group, topic);
    }

    private static @Nullable Filter of(Header header, HeartbeatSubscriptions.@Nullable Subscribed told) {
        String type = header.text("expressionType", "");
        long version = header.number("subVersion", 0);
        if (told != null && version > 0 && version != told.version() && version < told.firstVersion()) {
            return null;
        }
        if (hasSubscription(header)) {
            return RemotingFilters.parse(type, header.text("subscription", ""));
        }
        RemotingFilters.checkType(type);
        Filter known = told != null && told.version() == version ? checked(told) : null;
        if (RemotingFilters.isSql(type)) {
            return known instanceof SqlFilter ? known : null;
        }
        return Objects.requireNonNullElse(known, Filter.ALL); // the client applies tags again
    }

    /** Its push consumer calls every filter tags, and gives no version. Only its heartbeat says what it is. */
    private static @Nullable Filter ofGo(
            Header header, HeartbeatSubscriptions.@Nullable Subscribed told, boolean isMember) {
        if (RemotingFilters.isSql(header.text("expressionType", ""))) {
            return of(header, told);
        }
        if (told != null && told.filter() instanceof SqlFilter) {
            return checked(told);
        }
        if (!hasSubscription(header)) {
            return isMember ? Filter.ALL : null;
        }
        return isMember || !RemotingFilters.readsAsSql(header.text("subscription", "")) ? of(header, told) : null;
    }

    private static boolean hasSubscription(Header header) {
        return (header.integer("sysFlag", 0) & HAS_SUBSCRIPTION) != 0;
    }

    private static Filter checked(HeartbeatSubscriptions.Subscribed told) {
        if (told.refusal() != null) {
            throw told.refusal();
        }
        return told.filter();
    }
}
