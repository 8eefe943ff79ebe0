package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.model.Compression;
import io.sluice.testing.Batches;
import io.sluice.testing.RawMember;
import io.sluice.wire.Bytes;
import io.sluice.wire.Consumption;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.Produce;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Dead letters that cannot be made, or given back, in the usual way. */
class DeadLettersTest extends OnOneNode {
    private static final String LETTERS = GROUP + "/dead-letters";

    @Test
    void aBroadcastGroupKeepsItsLettersBecauseNoMemberWouldGetThem() throws IOException {
        send(0, "x");
        failFirst(Consumption.GIVE_UP);
        patch(GROUP, "{'mode':'broadcast'}");

        assertThat(http().post(LETTERS + "/resend", "{'all':true}")
                        .expectProblem(400, "INVALID_REQUEST")
                        .text("/detail"))
                .contains("broadcast");
        assertThat(http().post(LETTERS + "/discard", "{'all':true}").text("/count"))
                .isEqualTo("1");
    }

    @Test
    void aLetterIsResentOnlyWhileItsSubscriptionIsThere() throws IOException {
        send(0, "x");
        failFirst(Consumption.GIVE_UP);
        leaveAll();
        http().call("DELETE", SUBSCRIPTION, "").expect(204);

        assertThat(http().post(LETTERS + "/resend", "{'all':true}").text("/stranded"))
                .isEqualTo("1");

        RawMember member = joinAlone("b");
        assertThat(http().post(LETTERS + "/resend", "{'all':true}").text("/count"))
                .isEqualTo("1");
        eventually(() -> assertThat(member.delivered).contains(Consumption.RETRY_QUEUE + ":0"));
    }

    @Test
    void aBodyThatCannotBeExpandedBecomesADeadLetterAtOnce() throws IOException {
        Batch lying = Batches.of("not compressed");
        lying.bytes().setByte(5, Compression.LZ4.number());
        lying.bytes().setInt(0, Bytes.crc32c(lying.bytes(), 4, lying.sizeBytes() - 4));
        connect().client.call(Call.PRODUCE, new Produce(List.of(new Produce.Item(topicId, 0, Sequence.NONE, lying))));

        failFirst(1);

        JsonNode letter = http().get(LETTERS + "/broker-a:0").expect(200).json();
        assertThat(letter.get("lastError").asText()).contains("stored bytes of its whole batch", "LZ4");
        assertThat(letter.at("/message/body").asText()).isEqualTo("not compressed");
        assertThat(letter.get("origin").asText()).isEqualTo("broker-a:0:0");
    }

    private void failFirst(long retryAfterMs) throws IOException {
        RawMember member = joinAlone("a");
        Fail fail = new Fail(1, 0, member.held.get(0).token(), 0, 1, retryAfterMs, "no");
        assertThat(Call.failureIn(member.client.call(Call.FAIL, fail))).isNull();
    }
}
