package inquest.hooks;

import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.BiConsumer;

/** A clock, chance and a log that are the same on both sides. The agent sends the project's calls here. */
public final class Steady {
    public static final Instant START = Instant.parse("2024-01-15T12:00:00Z");
    /** Hears the kind and the text of each sleep and log record. */
    public static volatile BiConsumer<String, String> listener = (kind, text) -> {};

    private static final TimeZone OWN_ZONE = TimeZone.getDefault();
    private static final String[] OTHER_ZONES = {"America/Los_Angeles", "Pacific/Auckland"};

    private static Random chance = new Random(0);
    private static long slept;

    public static void restart(long seed) {
        chance = new Random(seed);
        slept = 0;
    }

    /** See `elsewhen` in engine/languages/value-plans.ts. */
    public static void moveOn(int elsewhen, double secondsLater) {
        slept += (long) (1000 * secondsLater);
        TimeZone.setDefault(elsewhen > 1 ? TimeZone.getTimeZone(OTHER_ZONES[elsewhen % 2]) : OWN_ZONE);
        for (int draw = 0; draw < 31 * elsewhen; draw++) chance.nextLong();
    }

    public static long currentTimeMillis() {
        return START.toEpochMilli() + slept;
    }

    public static long nanoTime() {
        return slept * 1_000_000;
    }

    public static Clock systemDefaultZone() {
        return system(ZoneId.systemDefault());
    }

    public static Clock systemUTC() {
        return system(ZoneOffset.UTC);
    }

    public static Clock system(ZoneId zone) {
        return Clock.fixed(START.plusMillis(slept), zone);
    }

    public static void sleep(long milliseconds) {
        slept += milliseconds;
        listener.accept("sleep", "Thread.sleep(" + milliseconds + ")");
    }

    public static double random() {
        return chance.nextDouble();
    }

    public static long seed() {
        return chance.nextLong();
    }

    public static UUID randomUUID() {
        return new UUID(chance.nextLong(), chance.nextLong());
    }

    /** A logger would print the time. What it is told counts, from the level of information up. */
    public static Object logger(Object real, Class<?> type) {
        if (!type.isInterface()) return real;
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> {
            if (!method.getName().matches("info|warn|error|fatal") || given == null) return method.invoke(real, given);
            Object[] values = given.length == 2 && given[1] instanceof Object[] ? (Object[]) given[1] : given;
            StringBuilder text = new StringBuilder(String.valueOf(given[0]));
            for (int at = values == given ? 1 : 0; at < values.length; at++) {
                int gap = text.indexOf("{}");
                if (gap >= 0) text.replace(gap, gap + 2, String.valueOf(values[at]));
                else text.append(" ").append(Show.of(values[at]));
            }
            listener.accept("log", method.getName() + ": " + text);
            return null;
        });
    }
}
