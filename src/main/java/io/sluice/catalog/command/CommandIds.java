package io.sluice.catalog.command;

import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The ids by which nodes name commands to the leader. An id never changes, and is never used for another command. */
public final class CommandIds {
    private static final Map<String, Class<? extends Command>> TYPES = Map.ofEntries(
            Map.entry("apply-settings", ApplySettings.class),
            Map.entry("apply-topic", ApplyTopic.class),
            Map.entry("approve-request", ApproveRequest.class),
            Map.entry("change-alerting", ChangeAlerting.class),
            Map.entry("change-baseline", ChangeBaseline.class),
            Map.entry("change-broker", ChangeBroker.class),
            Map.entry("change-group", ChangeGroup.class),
            Map.entry("change-in-sync", ChangeInSync.class),
            Map.entry("change-limits", ChangeLimits.class),
            Map.entry("change-settings", ChangeSettings.class),
            Map.entry("change-subscription", ChangeSubscription.class),
            Map.entry("change-topic", ChangeTopic.class),
            Map.entry("change-vote", ChangeVote.class),
            Map.entry("choose-master", ChooseMaster.class),
            Map.entry("create-group", CreateGroup.class),
            Map.entry("create-on-first-send", CreateOnFirstSend.class),
            Map.entry("create-subscription", CreateSubscription.class),
            Map.entry("create-topic", CreateTopic.class),
            Map.entry("delete-group", DeleteGroup.class),
            Map.entry("delete-request", DeleteRequest.class),
            Map.entry("delete-rule", DeleteRule.class),
            Map.entry("delete-subscription", DeleteSubscription.class),
            Map.entry("delete-template", DeleteTemplate.class),
            Map.entry("delete-topic", DeleteTopic.class),
            Map.entry("delete-user", DeleteUser.class),
            Map.entry("drain-broker", DrainBroker.class),
            Map.entry("drain-node", DrainNode.class),
            Map.entry("elect-master", ElectMaster.class),
            Map.entry("evict-member", EvictMember.class),
            Map.entry("file-request", FileRequest.class),
            Map.entry("finish-shrink", FinishShrink.class),
            Map.entry("force-removal", ForceRemoval.class),
            Map.entry("issue-token", IssueToken.class),
            Map.entry("join-cluster", JoinCluster.class),
            Map.entry("pause-queue", PauseQueue.class),
            Map.entry("place-replicas", PlaceReplicas.class),
            Map.entry("place-topic", PlaceTopic.class),
            Map.entry("put-key-value", PutKeyValue.class),
            Map.entry("put-quota", PutQuota.class),
            Map.entry("put-rule", PutRule.class),
            Map.entry("put-send-token", PutSendToken.class),
            Map.entry("put-subscription", PutSubscription.class),
            Map.entry("put-template", PutTemplate.class),
            Map.entry("put-topic", PutTopic.class),
            Map.entry("put-user", PutUser.class),
            Map.entry("rebalance", Rebalance.class),
            Map.entry("rebalance-group", RebalanceGroup.class),
            Map.entry("record-action", RecordAction.class),
            Map.entry("register-broker", RegisterBroker.class),
            Map.entry("reject-request", RejectRequest.class),
            Map.entry("remove-broker", RemoveBroker.class),
            Map.entry("remove-node", RemoveNode.class),
            Map.entry("replace-grants", ReplaceGrants.class),
            Map.entry("report-condition", ReportCondition.class),
            Map.entry("report-retention", ReportRetention.class),
            Map.entry("revoke-token", RevokeToken.class),
            Map.entry("take-topic-off", TakeTopicOff.class));

    private static final Map<Class<? extends Command>, String> IDS =
            TYPES.entrySet().stream().collect(Collectors.toUnmodifiableMap(Map.Entry::getValue, Map.Entry::getKey));

    private CommandIds() {}

    public static String idOf(Class<? extends Command> type) {
        return Objects.requireNonNull(IDS.get(type), () -> type + " has no id");
    }

    public static @Nullable Class<? extends Command> findType(String id) {
        return TYPES.get(id);
    }
}
