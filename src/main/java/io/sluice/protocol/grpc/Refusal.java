package io.sluice.protocol.grpc;

import io.sluice.generated.rocketmq.Code;
import io.sluice.model.SluiceException;
import java.util.function.Supplier;

/** A refusal for which the protocol has a code more exact than Sluice's. */
final class Refusal extends RuntimeException {
    private final Code code;

    Refusal(Code code, String sentence) {
        super(sentence, null, false, false);
        this.code = code;
    }

    /** Gives a step's own refusals this code. */
    static <T> T as(Code code, Supplier<T> step) {
        try {
            return step.get();
        } catch (SluiceException e) {
            throw new Refusal(code, String.valueOf(e.getMessage()));
        }
    }

    Code code() {
        return code;
    }
}
