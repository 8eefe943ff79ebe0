package io.sluice.config;

/** When a send is acknowledged. */
public enum FlushDiskType {
    /** Once the message is synced to the disk. */
    SYNC_FLUSH,
    /** Once the operating system has the write, which survives the death of the process but not of the machine. */
    ASYNC_FLUSH
}
