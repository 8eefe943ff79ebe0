package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.QueueBrowser;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ChangeGroup;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.command.DeleteGroup;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.common.Patch;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.ops.group.GroupOps;
import io.sluice.protocol.remoting.codec.GroupRetryPolicy;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Creates, changes, lists and deletes groups. A group is one for all brokers, whichever of them is asked. */
record GroupHandler(CallerContext caller, QueueBrowser browser, GroupOps groups) {
    /** As much of a group's configuration as means something here. */
    private record GroupConfig(
            @Nullable String groupName,
            @Nullable Boolean consumeEnable,
            @Nullable Integer retryMaxTimes,
            @Nullable Boolean consumeMessageOrderly,
            @Nullable GroupRetryPolicy groupRetryPolicy) {
        static GroupConfig of(Group group) {
            GroupSettings settings = group.settings();
            return new GroupConfig(
                    group.name(),
                    !settings.paused(),
                    Objects.requireNonNullElse(settings.retries(), SubscriptionSettings.DEFAULT_RETRIES),
                    settings.fifo(),
                    GroupRetryPolicy.of(settings.retryDelaysMs()));
        }

        /** Tools always send a number of retries. The default must not replace the one that an application chose. */
        Patch<GroupSettings> toEdit() {
            Patch<GroupSettings> edit = Patch.of(GroupSettings.class)
                    .set(GroupSettings.AUTO_SUBSCRIBE, true)
                    .set(GroupSettings.PAUSED, Boolean.FALSE.equals(consumeEnable))
                    .set(GroupSettings.FIFO, consumeMessageOrderly)
                    .set(GroupSettings.RETRY_DELAYS, groupRetryPolicy == null ? null : groupRetryPolicy.delaysMs());
            return retryMaxTimes == null || retryMaxTimes == SubscriptionSettings.DEFAULT_RETRIES
                    ? edit.clear(GroupSettings.RETRIES)
                    : edit.set(GroupSettings.RETRIES, retryMaxTimes);
        }
    }

    private record GroupConfigs(Map<String, GroupConfig> subscriptionGroupTable) {}

    private record NewGroups(@Nullable List<GroupConfig> groupConfigList) {}

    /** By {@code TOPIC@GROUP} and queue. */
    private record Offsets(Map<String, Map<Integer, Long>> offsetTable) {}

    private record ConsumeMode(
            @Nullable String consumerGroup, @Nullable String mode) {}

    Future<Frame> put(Frame request) {
        GroupConfig config = JsonBodies.read(request.body(), GroupConfig.class);
        String name = JsonBodies.required(config.groupName(), "groupName");
        return put(name, config.toEdit()).map(Responses.success(request));
    }

    /** The mode is the whole group's, whichever topic is named. Pulling ends shared mode, and leaves any other. */
    Future<Frame> setMode(Frame request) {
        ConsumeMode asked = JsonBodies.read(request.body(), ConsumeMode.class);
        String name = JsonBodies.required(asked.consumerGroup(), "consumerGroup");
        GroupSettings.Mode mode = switch (JsonBodies.required(asked.mode(), "mode")) {
            case "POP" -> GroupSettings.Mode.SHARED;
            case "PULL" -> GroupSettings.Mode.CLUSTER;
            default -> throw ErrorCode.INVALID_REQUEST.exception("The mode must be POP or PULL.");
        };
        Group group = caller.principal().catalog().findGroup(name);
        boolean isShared = group != null && group.mode() == GroupSettings.Mode.SHARED;
        Future<?> done = mode == GroupSettings.Mode.SHARED || isShared
                ? put(name, GroupSettings.inMode(mode))
                : Future.succeededFuture();
        return done.map(Responses.success(request));
    }

    private Future<?> put(String name, Patch<GroupSettings> edit) {
        RequestContext cause = caller.causedBy(Tool.ACTOR);
        return caller.principal().catalog().findGroup(name) == null
                ? create(name, edit, cause)
                : groups.act(new ChangeGroup(name, edit, null, cause)).run();
    }

    /** Tools ask each broker in turn, and this one may not have heard yet that the one before has made the group. */
    private Future<?> create(String name, Patch<GroupSettings> edit, RequestContext cause) {
        return groups.act(new CreateGroup(name, edit, false, cause))
                .run()
                .recover(failure -> SluiceException.from(failure).code() == ErrorCode.GROUP_EXISTS
                        ? groups.act(new ChangeGroup(name, edit, null, cause)).run()
                        : Future.failedFuture(failure));
    }

    /** Tools ask each broker in turn, and only the first finds the group. */
    Future<Frame> delete(Header header, Frame head) {
        Frame done = Responses.success(head);
        String name = header.text("groupName");
        return groups.act(new DeleteGroup(name, null, caller.causedBy(Tool.ACTOR)))
                .run()
                .map(done)
                .recover(failure -> SluiceException.from(failure).code() == ErrorCode.NO_SUCH_GROUP
                        ? Future.succeededFuture(done)
                        : Future.failedFuture(failure));
    }

    Future<Frame> allConfigs(Frame head) {
        Catalog now = groups.catalog().current();
        return Bodies.answer(
                head,
                caller.context(),
                () -> new GroupConfigs(now.groups().stream().collect(Collectors.toMap(Group::name, GroupConfig::of))));
    }

    Future<Frame> allOffsets(Frame head) {
        return Bodies.answer(head, caller.context(), () -> {
            Map<String, Map<Integer, Long>> table = new TreeMap<>();
            browser.committedOffsets()
                    .forEach((group, byTopic) ->
                            byTopic.forEach((topic, offsets) -> table.put(topic + "@" + group, offsets)));
            return new Offsets(table);
        });
    }

    Future<Frame> config(Header header, Frame head) {
        return Future.succeededFuture(Responses.json(
                head, GroupConfig.of(Existing.group(groups.catalog().current(), header.text("group")))));
    }

    Future<Frame> putAll(Frame request) {
        List<GroupConfig> configs = JsonBodies.items(
                JsonBodies.read(request.body(), NewGroups.class).groupConfigList());
        return Tool.inTurn(
                        configs,
                        config -> String.valueOf(config.groupName()),
                        config -> put(JsonBodies.required(config.groupName(), "groupName"), config.toEdit()))
                .map(Responses.success(request));
    }
}
