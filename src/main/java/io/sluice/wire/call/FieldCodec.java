package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.model.ErrorCode;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads and writes the values of one type, as {@link RecordBody} describes. */
record FieldCodec(Function<ByteBuf, ?> reader, BiConsumer<ByteBuf, Object> writer) {
    private static final FieldCodec VARINT =
            new FieldCodec(Bytes::readCount, (out, value) -> Bytes.writeVarlong(out, (int) value));

    private static final Map<Class<?>, FieldCodec> SIMPLE = Map.of(
            int.class, new FieldCodec(ByteBuf::readInt, (out, value) -> out.writeInt((int) value)),
            long.class, new FieldCodec(ByteBuf::readLong, (out, value) -> out.writeLong((long) value)),
            boolean.class, new FieldCodec(ByteBuf::readBoolean, (out, value) -> out.writeBoolean((boolean) value)),
            String.class, new FieldCodec(Bytes::readText, (out, value) -> Bytes.writeText(out, (String) value)),
            Batch.class, new FieldCodec(Batch::read, (out, value) -> ((Batch) value).write(out)),
            ErrorCode.class,
                    new FieldCodec(
                            Call::readErrorCode,
                            (out, value) -> Bytes.writeVarlong(out, ((ErrorCode) value).number())));

    private static final ClassValue<FieldCodec> BY_TYPE = new ClassValue<>() {
        @Override
        protected FieldCodec computeValue(Class<?> type) {
            FieldCodec simple = SIMPLE.get(type);
            return simple != null ? simple : ofRecord(type);
        }
    };

    private interface Reflective<T> {
        T call() throws ReflectiveOperationException;
    }

    static FieldCodec of(Class<?> type) {
        return BY_TYPE.get(type);
    }

    private static FieldCodec ofRecord(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        List<FieldCodec> fields =
                Stream.of(components).map(FieldCodec::ofComponent).toList();
        Class<?>[] types = Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        Constructor<?> constructor = unchecked(() -> type.getConstructor(types));
        return new FieldCodec(
                in -> {
                    Object[] values = new Object[fields.size()];
                    Arrays.setAll(values, i -> fields.get(i).reader.apply(in));
                    return unchecked(() -> constructor.newInstance(values));
                },
                (out, record) -> {
                    for (int i = 0; i < components.length; i++) {
                        Method accessor = components[i].getAccessor();
                        fields.get(i).writer.accept(out, unchecked(() -> accessor.invoke(record)));
                    }
                });
    }

    private static FieldCodec ofComponent(RecordComponent component) {
        if (!(component.getGenericType() instanceof ParameterizedType list)) {
            return component.isAnnotationPresent(RecordBody.Varint.class) ? VARINT : of(component.getType());
        }
        int maxItems = component.getAnnotation(RecordBody.MaxItems.class).value();
        FieldCodec item = of((Class<?>) list.getActualTypeArguments()[0]);
        return new FieldCodec(
                in -> Bytes.readList(in, maxItems, item.reader),
                (out, items) -> Bytes.writeList(out, (List<?>) items, (value, to) -> item.writer.accept(to, value)));
    }

    /** A record's constructor may refuse what was read. */
    private static <T> T unchecked(Reflective<T> step) {
        try {
            return step.call();
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof RuntimeException refusal ? refusal : new IllegalStateException(e);
        }
    }
}
