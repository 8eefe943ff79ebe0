package peer;

import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;

/**
 * Runs a program with the JDK's wildcard address replaced by loopback. RocketMQ opens some listeners by port alone, its
 * replication port among them, whatever its settings say.
 */
public final class Loopback {
    private Loopback() {}

    /** The arguments are the program's main class, and then its own. */
    public static void main(String[] args) throws Exception {
        Field implField = InetAddress.class.getDeclaredField("impl");
        implField.setAccessible(true);
        Object impl = implField.get(null);
        Field wildcard = impl.getClass().getDeclaredField("anyLocalAddress");
        wildcard.setAccessible(true);
        wildcard.set(impl, InetAddress.getByName("127.0.0.1"));
        if (!new InetSocketAddress(0).getAddress().isLoopbackAddress()) {
            throw new IllegalStateException("this JDK would still listen on every address");
        }
        Object rest = Arrays.copyOfRange(args, 1, args.length);
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
    }
}
