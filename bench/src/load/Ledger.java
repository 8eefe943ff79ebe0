package load;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/** Makes one run's message bodies, and keeps track of which were acknowledged and which were received. */
final class Ledger {
    // A body is: CRC32C of the rest, run id, sequence number, send time, random bytes.
    private static final int RUN = 4;
    private static final int SEQUENCE = 8;
    private static final int TIME = 16;
    static final int HEADER = 24;

    private static final String FILE_MARK = "load-acks-1";
    private static final byte[] NOISE = new byte[16 << 20];

    static {
        new SplittableRandom(1).nextBytes(NOISE);
    }

    final List<String> topics;
    final Bits acked;
    private final int run;
    private final int size;
    private final long capacity;

    Ledger(int run, int topicCount, int size, long capacity) {
        this.run = run;
        this.size = size;
        this.capacity = capacity;
        topics = IntStream.range(0, topicCount)
                .mapToObj(i -> String.format("load-%08x-%d", run, i))
                .toList();
        acked = new Bits(capacity);
    }

    byte[] body(long sequence, long nanos) {
        byte[] body = new byte[size];
        System.arraycopy(NOISE, (int) (sequence * size % (NOISE.length - size)), body, 0, size);
        ByteBuffer fields = ByteBuffer.wrap(body)
                .putInt(RUN, run)
                .putLong(SEQUENCE, sequence)
                .putLong(TIME, nanos);
        CRC32C crc = new CRC32C();
        crc.update(body, RUN, size - RUN);
        fields.putInt(0, (int) crc.getValue());
        return body;
    }

    /** Writes a header line, then one "FIRST LAST" line for each range of acknowledged sequence numbers. */
    long save(Path file) throws IOException {
        long saved = 0;
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
            out.println(FILE_MARK + " " + run + " " + topics.size() + " " + size + " " + capacity);
            for (long sequence = 0; sequence < capacity; sequence++) {
                if (acked.contains(sequence)) {
                    long first = sequence;
                    while (sequence + 1 < capacity && acked.contains(sequence + 1)) {
                        sequence++;
                    }
                    out.println(first + " " + sequence);
                    saved += sequence - first + 1;
                }
            }
            if (out.checkError()) {
                throw new IOException("cannot write " + file);
            }
        }
        return saved;
    }

    static Ledger restore(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        String[] head = lines.isEmpty() ? new String[0] : lines.get(0).split(" ");
        if (head.length != 5 || !head[0].equals(FILE_MARK)) {
            throw new IllegalArgumentException(file + " does not come from write-acks");
        }
        Ledger ledger = new Ledger(
                Integer.parseInt(head[1]),
                Integer.parseInt(head[2]),
                Integer.parseInt(head[3]),
                Long.parseLong(head[4]));
        for (String line : lines.subList(1, lines.size())) {
            String[] range = line.split(" ");
            long last = Long.parseLong(range[1]);
            for (long sequence = Long.parseLong(range[0]); sequence <= last; sequence++) {
                ledger.acked.add(sequence);
            }
        }
        return ledger;
    }

    /** What one consumer group has received. */
    final class Receipts {
        final Bits received = new Bits(capacity);
        final AtomicLong duplicates = new AtomicLong();
        final AtomicLong damaged = new AtomicLong();
        private final LongConsumer sendTimes;

        /** {@code sendTimes} is given the send time of each message on its first intact arrival. */
        Receipts(LongConsumer sendTimes) {
            this.sendTimes = sendTimes;
        }

        void accept(ByteBuffer body) {
            int start = body.position();
            if (body.remaining() != size || body.getInt(start + RUN) != run) {
                damaged.incrementAndGet();
                return;
            }
            CRC32C crc = new CRC32C();
            crc.update(body.position(start + RUN));
            if (body.getInt(start) != (int) crc.getValue()) {
                damaged.incrementAndGet();
            } else if (received.add(body.getLong(start + SEQUENCE))) {
                sendTimes.accept(body.getLong(start + TIME));
            } else {
                duplicates.incrementAndGet();
            }
        }

        long lost() {
            return acked.countMissingFrom(received);
        }

        boolean complete() {
            return received.count() >= acked.count() && lost() == 0;
        }

        long arrivals() {
            return received.count() + duplicates.get() + damaged.get();
        }
    }
}
