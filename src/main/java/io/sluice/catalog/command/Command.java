package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;

/** Decides, from the catalog and its own fields alone, what is to change. */
public sealed interface Command
        permits ApplySettings,
                ChangeBroker,
                ChangeTopic,
                ChangeVote,
                CreateGroup,
                CreateOnFirstSend,
                CreateSubscription,
                CreateTopic,
                DeleteTopic,
                DrainBroker,
                FinishShrink,
                ForceRemoval,
                JoinCluster,
                PlaceTopic,
                PutTopic,
                Rebalance,
                RecordAction,
                RegisterBroker,
                RemoveBroker,
                RemoveNode {

    Transition applyTo(Catalog catalog);

    Cause cause();
}
