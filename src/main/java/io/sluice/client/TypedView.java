package io.sluice.client;

import io.sluice.client.internal.consume.DeliveryAttempt;
import io.sluice.model.Codec;
import io.sluice.model.ErrorCode;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/** The application's view of a delivery and its decoded body. */
final class TypedView<T> extends DeliveryView implements TypedDelivery<T> {
    private final T value;

    private TypedView(DeliveryAttempt message, T value) {
        super(message);
        this.value = value;
    }

    /** Empty if the body does not decode. The message has then been answered, as {@link Codec#decode} says. */
    static <T> Optional<TypedDelivery<T>> decode(Delivery delivery, Codec<T> codec) {
        DeliveryAttempt message = ((DeliveryView) delivery).message;
        try {
            return Optional.of(
                    new TypedView<>(message, Objects.requireNonNull(codec.decode(message.body()), "It holds null.")));
        } catch (IllegalStateException codecsFault) {
            message.answer(codecsFault);
            return Optional.empty();
        } catch (IOException | RuntimeException e) {
            message.reject(ErrorCode.INVALID_MESSAGE.exception("The body cannot be decoded.", e));
            return Optional.empty();
        }
    }

    @Override
    public T value() {
        return value;
    }
}
