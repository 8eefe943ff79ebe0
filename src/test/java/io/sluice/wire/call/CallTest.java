package io.sluice.wire.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.testing.Batches;
import io.sluice.testing.Samples;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class CallTest {

    @Provide
    Arbitrary<String> text() {
        return Samples.text();
    }

    @Property(seed = "1")
    void everyBodyComesBack(@ForAll long seed, @ForAll("text") String text) {
        for (CallSamples.Sample sample : CallSamples.all(new Random(seed), text)) {
            Frame frame = Call.PING.request(1, sample.body(), Batches.HEAP);

            assertThat(Call.read(frame, sample.reader())).isEqualTo(sample.body());
            assertThat(frame.body().isReadable()).isFalse();
        }
    }

    /** Released clients send and read these bytes, which follow from the order of each record's components. */
    @Example
    void theBytesOfEveryBodyStayTheSame() throws IOException {
        List<String> bodies = CallSamples.all(new Random(1), "text").stream()
                .map(sample -> ByteBufUtil.hexDump(sample.body().encode(Batches.HEAP)))
                .toList();

        assertThat(bodies).containsExactlyElementsOf(Files.readAllLines(Path.of("src/test/resources/call-bodies.txt")));
    }

    @Example
    void aReleasedClientsSubscriptionAsksForNoTimeForItsHandlers() {
        String released = "bb1ad5730474657874066d656d626572046e616d65000168fb0e6f684df9"
                + "92042a207c7c352cccfc0946b8f019b89cd8f8b88da5e0cf99cb1a";

        Subscribe read = Subscribe.read(Unpooled.wrappedBuffer(ByteBufUtil.decodeHexDump(released)));

        assertThat(read).returns("member", Subscribe::member).returns(0L, Subscribe::handlerWaitMs);
    }

    @Example
    void theOrderFifoIsQueueForAClientThatStopsBeforeTheLastField() {
        ConfigPush push = new ConfigPush(
                1,
                2,
                false,
                false,
                SubscriptionSettings.ORDER.setIn(SubscriptionSettings.NONE, SubscriptionSettings.Order.FIFO),
                List.of(3));
        ByteBuf bytes = push.encode(Batches.HEAP);

        assertThat(ConfigPush.read(bytes.slice())).isEqualTo(push);
        int endBytes = 12 + 1 + "FIFO".length(); // a flag for each setting, and one text
        assertThat(ConfigPush.read(bytes.slice(0, bytes.readableBytes() - endBytes))
                        .settings()
                        .order())
                .isEqualTo(SubscriptionSettings.Order.QUEUE);
    }

    @Property(seed = "2", tries = 2000)
    void aMangledBodyIsReadOrRefusedAsMalformed(@ForAll long seed, @ForAll("text") String text) {
        for (CallSamples.Sample sample : CallSamples.all(new Random(seed), text)) {
            Frame frame = Call.PING.request(1, sample.body(), Batches.HEAP);
            Frame mangled = frame.response(0, null, new Fields(), Samples.mangle(frame.body(), seed));

            Throwable failure = catchThrowable(() -> Call.read(mangled, sample.reader()));

            assertThat(failure == null || failure instanceof SluiceException)
                    .as("%s", failure)
                    .isTrue();
        }
    }

    @Property(seed = "3")
    void aFailureKeepsItsOutcomeCodeAndReason(
            @ForAll SendFailure.Outcome outcome, @ForAll ErrorCode code, @ForAll("text") String reason) {
        SendFailure failure = new SendFailure(outcome, code, reason);
        Frame frame = Call.PING.request(1, new Produced(List.of(Produced.Result.failed(failure))), Batches.HEAP);

        SendFailure inResult = Call.read(frame, Produced::read).results().get(0).failure();
        SluiceException inResponse = Call.failureIn(Call.failure(frame, failure));

        assertThat(List.<Object>of(inResult.outcome(), inResult.code(), inResult.reason()))
                .containsExactly(outcome, code, reason);
        assertThat(inResponse).hasMessage(failure.getMessage());
        assertThat(inResponse.code()).isEqualTo(code);
    }
}
