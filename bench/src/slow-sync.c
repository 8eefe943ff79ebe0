/* Preloaded into a broker, this makes each of its syncs take 5 ms longer. Syncs on several threads still overlap. */
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <unistd.h>

static int slowly(long call, long first, long second, long third) {
    usleep(5000);
    return (int) syscall(call, first, second, third);
}

int fsync(int file) { return slowly(SYS_fsync, file, 0, 0); }

int fdatasync(int file) { return slowly(SYS_fdatasync, file, 0, 0); }

int msync(void *address, size_t length, int flags) { return slowly(SYS_msync, (long) address, (long) length, flags); }
