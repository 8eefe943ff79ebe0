package io.sluice.client;

import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stores batches in memory by the rules of {@link Sequence}. */
final class ModelBroker {
    private record Sender(long producerId, int queue) {}

    private final int maxBodyBytes;
    private final Map<Integer, List<String>> queues = new HashMap<>();
    private final Map<Sender, List<Long>> firstOffsets = new HashMap<>();

    ModelBroker(int maxBodyBytes) {
        this.maxBodyBytes = maxBodyBytes;
    }

    void serve(ScriptedServer.Request request) {
        List<Produce.Item> items = request.read(Produce::read).items();
        request.answer(new Produced(items.stream().map(this::store).toList()));
    }

    synchronized Produced.Result store(Produce.Item item) {
        try {
            item.batch().validate(maxBodyBytes);
        } catch (SluiceException invalid) {
            return Produced.Result.failed(SendFailure.notStored(invalid));
        }
        List<Long> stored = firstOffsets.computeIfAbsent(
                new Sender(item.sequence().producerId(), item.queue()), sender -> new ArrayList<>());
        int number = (int) item.sequence().number();
        if (number > stored.size()) {
            return Produced.Result.failed(SendFailure.notStored(ErrorCode.OUT_OF_SEQUENCE, "There is a gap."));
        }
        if (number == stored.size()) {
            List<String> queue = queues.computeIfAbsent(item.queue(), key -> new ArrayList<>());
            stored.add((long) queue.size());
            queue.addAll(ScriptedTest.texts(item.batch()));
        }
        return Produced.Result.stored(stored.get(number));
    }

    synchronized List<String> queue(int number) {
        return List.copyOf(queues.getOrDefault(number, List.of()));
    }
}
