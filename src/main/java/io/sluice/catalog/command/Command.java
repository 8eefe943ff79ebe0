package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;

/** Decides, from the catalog and its own fields alone, what is to change. */
public sealed interface Command
        permits ApplySettings,
                ChangeTopic,
                ChangeVote,
                CreateGroup,
                CreateOnFirstSend,
                CreateTopic,
                DeleteTopic,
                JoinCluster,
                PutTopic,
                RegisterBroker,
                RemoveNode {

    Transition applyTo(Catalog catalog);

    Cause cause();
}
