package io.sluice.catalog;

/**
 * How a topic was created. The topic stores this, because it may outlive its audit entry.
 *
 * @param address where the request came from; empty if that is not known
 * @param account why it got the queues that it did, in sentences; may be empty
 */
public record CreationInfo(String address, String account) {
    public static final CreationInfo UNKNOWN = new CreationInfo("", "");
}
