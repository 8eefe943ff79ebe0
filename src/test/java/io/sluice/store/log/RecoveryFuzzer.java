package io.sluice.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.Stamp;
import io.sluice.store.format.UnreadableDataException;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Mutation;
import io.sluice.testing.Batches;
import io.sluice.testing.Fuzzer;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A stopped log, spoilt as the input says. Every batch whose bytes are whole comes back, nothing else does, a hole is
 * reported, and no offset before a whole batch is used again.
 */
public final class RecoveryFuzzer implements Fuzzer {
    /** A kind, a file, a place in it, a length, and where the new bytes come from. */
    private static final int EDIT_BYTES = 8;

    private static final Path IDENTITY = LogRig.DIRECTORY.resolve(Stamp.FILE_NAME);
    private static final List<Write.Append> SENT = new ArrayList<>();
    private static final NavigableMap<Path, byte[]> WRITTEN = writeLog();
    private static final List<Path> FILES = List.copyOf(WRITTEN.keySet());

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Map<Path, byte[]> files = new TreeMap<>(WRITTEN);
        for (ByteBuffer edits = ByteBuffer.wrap(input); edits.remaining() >= EDIT_BYTES; ) {
            spoil(files, edits);
        }
        LogRig rig = new LogRig(1);
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            try (DiskFile out = rig.disk.openToWrite(file.getKey())) {
                out.write(ByteBuffer.wrap(file.getValue()), 0);
            }
        }
        try {
            rig.open();
        } catch (UnreadableDataException refusal) {
            assertThat(files.get(IDENTITY)).as("%s", refusal).isNotEqualTo(WRITTEN.get(IDENTITY));
            return;
        }
        check(rig, SENT.stream().filter(append -> isWhole(append, files)).toList());
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (byte kind = 0; kind < 6; kind++) {
            for (byte file = 0; file < FILES.size(); file++) {
                seeds.add(new byte[] {kind, file, 1, 50, 90, 1, 0, 9});
            }
        }
        return seeds;
    }

    private static void check(LogRig rig, List<Write.Append> whole) throws IOException {
        int first = whole.isEmpty() ? 0 : SENT.indexOf(whole.get(0));
        int end = whole.isEmpty() ? 0 : SENT.indexOf(whole.get(whole.size() - 1)) + 1;
        Map<QueueKey, Map<Long, String>> expected = new HashMap<>();
        for (QueueKey queue : LogRig.QUEUES) {
            Map<Long, String> messages = messagesIn(whole, queue);
            assertThat(rig.readAll(queue)).as("%s", queue).isEqualTo(messages);
            long next = rig.send(queue, "later").firstOffset();
            assertThat(messagesIn(SENT.subList(0, end), queue).ceilingKey(next))
                    .as("used twice")
                    .isNull();
            messages.put(next, "later");
            expected.put(queue, messages);
        }
        if (whole.size() < end - first) {
            assertThat(rig.damage).extracting(Damage::kind).contains(Damage.Kind.LOST);
        }
        rig.reopen();
        for (QueueKey queue : LogRig.QUEUES) {
            assertThat(rig.readAll(queue)).as("%s, reopened", queue).isEqualTo(expected.get(queue));
        }
        rig.log.close();
    }

    private static NavigableMap<Long, String> messagesIn(List<Write.Append> appends, QueueKey queue) {
        NavigableMap<Long, String> messages = new TreeMap<>();
        for (Write.Append append : appends) {
            long offset = append.firstOffset();
            for (String body : append.queue().equals(queue) ? Batches.bodies(append.batch()) : List.<String>of()) {
                messages.put(offset++, body);
            }
        }
        return messages;
    }

    private static void spoil(Map<Path, byte[]> files, ByteBuffer edit) {
        int kind = Byte.toUnsignedInt(edit.get()) % 6;
        Path path = pick(edit);
        byte[] bytes = files.getOrDefault(path, new byte[0]).clone();
        int at = Short.toUnsignedInt(edit.getShort()) % (bytes.length + 1);
        int length = 1 + Byte.toUnsignedInt(edit.get());
        byte[] source = WRITTEN.get(pick(edit));
        int from = Short.toUnsignedInt(edit.getShort()) % source.length;
        switch (kind) {
            case 0 -> bytes = overwrite(bytes, at, new byte[] {(byte) length});
            case 1 -> bytes = overwrite(bytes, at, new byte[4 * length]);
            case 2 -> bytes = overwrite(bytes, at, Arrays.copyOfRange(source, from, from + 4 * length));
            case 3 -> bytes = Arrays.copyOf(bytes, at);
            case 4 -> bytes = source;
            default -> bytes = null;
        }
        if (bytes == null) {
            files.remove(path);
        } else {
            files.put(path, bytes);
        }
    }

    private static Path pick(ByteBuffer edit) {
        return FILES.get(Byte.toUnsignedInt(edit.get()) % FILES.size());
    }

    private static byte[] overwrite(byte[] bytes, int at, byte[] with) {
        byte[] result = Arrays.copyOf(bytes, Math.max(bytes.length, at + with.length));
        System.arraycopy(with, 0, result, at, with.length);
        return result;
    }

    private static boolean isWhole(Write.Append append, Map<Path, byte[]> files) {
        Path segment = WRITTEN.floorKey(LogRig.DIRECTORY.resolve("%020d.log".formatted(append.position())));
        int from = (int) (append.position()
                - Long.parseLong(segment.getFileName().toString().replace(".log", "")));
        int to = from + LogRecord.HEADER_BYTES + append.batch().sizeBytes();
        byte[] now = files.getOrDefault(segment, new byte[0]);
        return now.length >= to && Arrays.equals(now, from, to, WRITTEN.get(segment), from, to);
    }

    /** A few segments, the last of them open. The salt is fixed, so that a finding can be replayed. */
    private static NavigableMap<Path, byte[]> writeLog() {
        try {
            LogRig rig = new LogRig(1);
            Stamp.write(rig.disk, LogRig.DIRECTORY, new byte[] {1, 2, 3, 4});
            rig.open();
            for (int i = 0; i < 26; i++) {
                QueueKey queue = LogRig.QUEUES.get(i % 7 % LogRig.QUEUES.size());
                Sequence sequence = new Sequence(i + 1, 0, 0, false);
                SENT.add(rig.write(LogRig.append(queue, sequence, List.of("a" + i, "b".repeat(i)))));
                if (i % 5 == 0) {
                    rig.update(new Mutation.CommitOffsets(Map.of(new GroupQueue(1, queue), 1L), false));
                    rig.write(LogRig.append(queue, Sequence.NONE, List.of("timer"))
                            .dueAt(rig.nowMs + 60_000));
                    rig.maintain(new RetentionPolicy(Duration.ofDays(1), 0, Map.of()));
                }
            }
            rig.log.close();
            NavigableMap<Path, byte[]> files = new TreeMap<>();
            for (Path path : rig.disk.files()) {
                ByteBuffer bytes = ByteBuffer.allocate(rig.disk.sizeOf(path));
                rig.disk.openToRead(path).read(bytes, 0);
                files.put(path, bytes.array());
            }
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
