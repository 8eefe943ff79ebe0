package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.model.SluiceException;

/** Decides, from the catalog and its own fields alone, what is to change. */
public sealed interface Command
        permits ApplySettings,
                ApplyTopic,
                ApproveRequest,
                ChangeAlerting,
                ChangeBaseline,
                ChangeBroker,
                ChangeGroup,
                ChangeInSync,
                ChangeLimits,
                ChangeSettings,
                ChangeSubscription,
                ChangeTopic,
                ChangeVote,
                CreateGroup,
                CreateOnFirstSend,
                CreateSubscription,
                CreateTopic,
                DeleteGroup,
                DeleteRequest,
                DeleteRule,
                DeleteSubscription,
                DeleteTemplate,
                DeleteTopic,
                DeleteUser,
                DrainBroker,
                ElectMaster,
                EvictMember,
                FileRequest,
                FinishShrink,
                ForceRemoval,
                IssueToken,
                JoinCluster,
                PauseQueue,
                PlaceTopic,
                PutQuota,
                PutRule,
                PutSendToken,
                PutSubscription,
                PutTemplate,
                PutTopic,
                PutUser,
                Rebalance,
                RebalanceGroup,
                RecordAction,
                RegisterBroker,
                RejectRequest,
                RemoveBroker,
                RemoveNode,
                RevokeToken,
                TakeTopicOff {

    /** Use {@link #applyTo}. This may return its refusal, or let a look-up or a check throw it. */
    Transition decide(Catalog catalog);

    default Transition applyTo(Catalog catalog) {
        try {
            return decide(catalog);
        } catch (SluiceException refusal) {
            return Transition.Refused.of(refusal);
        }
    }

    RequestContext cause();
}
