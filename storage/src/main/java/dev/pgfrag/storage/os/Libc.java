package dev.pgfrag.storage.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/// Every native call that pgfrag makes. Touch this class only where [OsCache#isSupported()].
///
/// On 64-bit Linux, integers and pointers all travel in the same registers, and a function ignores those that it has no
/// use for. So one stub serves every call, which matters because each stub takes tens of milliseconds to link.
enum Libc {
    OPEN("open"),
    CLOSE("close"),
    PREAD("pread"),
    FDATASYNC("fdatasync"),
    POSIX_FADVISE("posix_fadvise"),
    MMAP("mmap"),
    MUNMAP("munmap"),
    MINCORE("mincore"),
    GETPAGESIZE("getpagesize"),
    STRERROR("strerror");

    static final int EINTR = 4;
    static final int EINVAL = 22;

    static final int O_RDONLY_CLOEXEC = 0x80000;
    static final int O_DIRECT = switch (System.getProperty("os.arch")) {
        case "aarch64" -> 0x10000;
        case "ppc64le" -> 0x20000;
        default -> 0x4000;
    };

    static final int FADV_RANDOM = 1;
    static final int FADV_WILLNEED = 3;
    static final int FADV_DONTNEED = 4;

    static final int PROT_READ = 1;
    static final int PROT_WRITE = 2;
    static final int MAP_SHARED = 1;
    static final int MAP_ANONYMOUS = 0x20;

    private static final int LONGEST_MESSAGE = 256;

    private static final MethodHandle STUB = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));

    @SuppressWarnings("ImmutableEnumChecker") // An address, of no length.
    private final MemorySegment function;

    Libc(String name) {
        function = Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    /// Room for the `errno` of one thread's calls.
    static MemorySegment newState(Arena arena) {
        return arena.allocate(Linker.Option.captureStateLayout());
    }

    static int errno(MemorySegment state) {
        return state.get(JAVA_INT, 0);
    }

    static String message(MemorySegment state) {
        long text = STRERROR.call(state, errno(state), 0, 0, 0);
        return MemorySegment.ofAddress(text).reinterpret(LONGEST_MESSAGE).getString(0);
    }

    /// Where the function returns an `int`, only the low half of the result means anything.
    long call(MemorySegment state, long a, long b, long c, long d) {
        return call(state, a, b, c, d, 0, 0);
    }

    long call(MemorySegment state, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) STUB.invokeExact(function, state, a, b, c, d, e, f);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }
}
