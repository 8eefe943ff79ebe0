package io.sluice.broker.stream;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.LeaseService;
import io.sluice.broker.api.StreamListener;
import io.sluice.broker.api.StreamService;
import io.sluice.broker.api.StreamSubscription;
import io.sluice.broker.delivery.AssignedMember;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.fetch.Turns;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.model.Names;
import io.sluice.model.StartAt;
import io.vertx.core.Future;
import java.util.Map;
import java.util.function.Supplier;

/** Joins one client to groups as a {@link StreamMember}. */
public record StreamMembers(
        CallerContext caller, Client client, ConsumerServices services, Turns turns, LeaseService leases)
        implements StreamService {
    @Override
    public Future<StreamSubscription> subscribe(Request request, StreamListener listener) {
        Names.checkClientId(request.member());
        Names.checkClientId(request.name());
        OpenTopic topic = services.topics().get(request.topicId());
        topic.checkReadable();
        Supplier<RequestContext> cause = () -> caller.causedBy("client " + request.member());
        StartAt start = services.starts().pin(request.start(), request.startedMsAgo());
        Future<Group> ready = services.groups()
                .findOrCreate(request.group(), request.mode(), cause)
                .compose(group -> {
                    services.members()
                            .stateOf(group, request.member(), caller.address())
                            .check(group);
                    return services.subscribe(group, request.name(), topic, start, cause)
                            .map(group);
                });
        return caller.holdUntil(ready).map(group -> {
            AssignedMember.Identity identity = new AssignedMember.Identity(
                    request.member(), request.name(), caller.address(), topic.id(), request.filter());
            StreamMember member = new StreamMember(this, identity, group, start, request.handlerWaitMs(), listener);
            member.addCredit(request.creditBytes());
            services.members().join(group, member);
            boolean isBroadcast = group.mode() == GroupSettings.Mode.BROADCAST;
            client.join(request.group(), new Client.Reading(true, isBroadcast, startOf(request), Map.of()));
            return member;
        });
    }

    private static Client.Start startOf(Request request) {
        if (request.start().equals(StartAt.EARLIEST) || request.start().equals(StartAt.DEFAULT)) {
            return Client.Start.EARLIEST;
        }
        return request.start().equals(StartAt.LATEST) ? Client.Start.LATEST : Client.Start.TIME;
    }
}
