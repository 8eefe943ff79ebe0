package io.sluice.protocol.remoting.codec;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a send says of the transaction that it begins.
 *
 * @param checkAfterMs 0 leaves it to the broker
 */
public record TransactionTerms(String group, long checkAfterMs) {
    public static final String GROUP = "PGROUP";

    static final String MARK = "TRAN_MSG";
    private static final String CHECK_AFTER_SECONDS = "CHECK_IMMUNITY_TIME_IN_SECONDS";

    /**
     * Null for an ordinary send. The mark is not stored. A message that a consumer sends on still has it, with another
     * producer's group, and is an ordinary one.
     */
    static @Nullable TransactionTerms take(Map<String, String> properties, int sysFlag, String producerGroup) {
        boolean isMarked =
                Boolean.parseBoolean(properties.remove(MARK)) || (sysFlag & SysFlag.TRANSACTION_PREPARED) != 0;
        if (!isMarked) {
            return null;
        }
        if (properties.containsKey(DeliveryProperties.TRANSACTION_ID)
                && !properties.getOrDefault(GROUP, producerGroup).equals(producerGroup)) {
            properties.remove(GROUP);
            properties.remove(DeliveryProperties.TRANSACTION_ID);
            return null;
        }
        Long seconds = Delay.number(CHECK_AFTER_SECONDS, properties.get(CHECK_AFTER_SECONDS));
        return new TransactionTerms(
                properties.getOrDefault(GROUP, producerGroup), seconds == null ? 0 : Math.max(0, seconds) * 1000);
    }
}
