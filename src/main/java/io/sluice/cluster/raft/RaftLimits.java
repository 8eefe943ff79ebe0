package io.sluice.cluster.raft;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.LeaderElection;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.server.RaftServerConfigKeys.Snapshot;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/**
 * How much of its log a voter keeps.
 *
 * @param entriesPerSnapshot a change takes two: itself, and the note that it is committed
 */
public record RaftLimits(int entriesPerSnapshot, int segmentBytes) {
    public static final RaftLimits DEFAULT = new RaftLimits(8192, 4 << 20);

    static final int MAX_ENTRY_BYTES = 4 << 20;
    static final int MIN_ELECTION_MS = 500;
    static final int MAX_ELECTION_MS = 1000;

    RaftProperties toProperties(Path directory) {
        RaftProperties properties = new RaftProperties();
        properties.set(RaftConfigKeys.Rpc.TYPE_KEY, RaftTransport.Type.class.getName());
        RaftServerConfigKeys.setStorageDir(properties, List.of(directory.toFile()));
        setTimes(properties);
        setLog(properties);
        Snapshot.setAutoTriggerEnabled(properties, true);
        Snapshot.setAutoTriggerThreshold(properties, entriesPerSnapshot);
        Snapshot.setTriggerWhenStopEnabled(properties, false);
        return properties;
    }

    private static void setTimes(RaftProperties properties) {
        Rpc.setTimeoutMin(properties, ms(MIN_ELECTION_MS));
        Rpc.setTimeoutMax(properties, ms(MAX_ELECTION_MS));
        // A lone voter need not wait, and one that rejoins disturbs nobody, because it first asks whether it could win.
        Rpc.setFirstElectionTimeoutMin(properties, ms(50));
        Rpc.setFirstElectionTimeoutMax(properties, ms(300));
        Rpc.setSleepTime(properties, ms(100));
        // By default a pause of a minute closes the server for good, and a leader that lost its quorum sits out 10 s.
        RaftServerConfigKeys.setCloseThreshold(properties, TimeDuration.valueOf(3650, TimeUnit.DAYS));
        LeaderElection.setLeaderStepDownWaitTime(properties, ms(MAX_ELECTION_MS));
    }

    private void setLog(RaftProperties properties) {
        Log.setSegmentSizeMax(properties, SizeInBytes.valueOf(segmentBytes));
        Log.setPreallocatedSize(properties, SizeInBytes.valueOf(Math.min(segmentBytes, 1 << 20)));
        Log.setSegmentCacheNumMax(properties, 2);
        Log.setSegmentCacheSizeMax(properties, SizeInBytes.valueOf(16 << 20));
        Log.setPurgeUptoSnapshotIndex(properties, true);
        Log.setPurgeGap(properties, 1);
        Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES));
        Log.Appender.setSnapshotChunkSizeMax(properties, SizeInBytes.valueOf(1 << 20));
        Log.setWriteBufferSize(properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES + 4096));
    }

    private static TimeDuration ms(long ms) {
        return TimeDuration.valueOf(ms, TimeUnit.MILLISECONDS);
    }
}
