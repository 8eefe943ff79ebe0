package io.sluice.broker.group;

/**
 * One change of a group's assignment on one broker.
 *
 * @param version of the assignment; it rises with each change while the broker runs
 * @param moved how many queues were assigned to other members than before, not counting those that members pick
 *     themselves
 */
public record Rebalanced(long groupId, long version, long timeMs, String cause, int activeMembers, int moved) {}
