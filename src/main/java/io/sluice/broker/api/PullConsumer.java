package io.sluice.broker.api;

/** The services for a client that assigns queues itself, and says in each pull where it is. */
public record PullConsumer(MemberService members, OffsetService offsets, PullService pulls, RetryService retries) {}
