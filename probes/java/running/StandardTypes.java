package inquest.running;

import java.util.ArrayList;
import java.util.List;

/** Harmless makers for the JDK's common types. Trying any constructor would open files and start threads. */
final class StandardTypes {
    private static final String TEXT = "(java.lang.String)";
    /** Each serves the types that it is assignable to. */
    private static final List<String> MAKERS = List.of(
            "java.lang.StringBuilder#new" + TEXT,
            "java.lang.StringBuffer#new" + TEXT,
            "java.lang.Exception#new" + TEXT,
            "java.lang.IllegalStateException#new" + TEXT,
            "java.lang.ClassLoader#getSystemClassLoader()",
            "java.math.BigInteger#valueOf(long)",
            "java.math.BigDecimal#valueOf(long)",
            "java.math.BigDecimal#valueOf(double)",
            "java.io.ByteArrayInputStream#new(byte[])",
            "java.io.ByteArrayOutputStream#new()",
            "java.io.StringReader#new" + TEXT,
            "java.io.StringWriter#new()",
            "java.io.PrintStream#new(java.io.OutputStream)",
            "java.io.PrintWriter#new(java.io.Writer)",
            "java.io.File#new" + TEXT,
            "java.nio.ByteBuffer#wrap(byte[])",
            "java.nio.charset.StandardCharsets#UTF_8",
            "java.time.Duration#ofSeconds(long)",
            "java.time.Instant#ofEpochSecond(long)",
            "java.time.LocalDate#ofEpochDay(long)",
            "java.time.LocalTime#ofSecondOfDay(long)",
            "java.time.LocalDateTime#of(java.time.LocalDate,java.time.LocalTime)",
            "java.time.ZoneOffset#UTC",
            "java.util.BitSet#valueOf(long[])",
            "java.util.Collections#enumeration(java.util.Collection)",
            "java.util.Comparator#naturalOrder()",
            "java.util.Comparator#reverseOrder()",
            "java.util.Date#new(long)",
            "java.util.GregorianCalendar#new(int,int,int)",
            "java.util.Formatter#new()",
            "java.util.Locale#US",
            "java.util.Optional#of(java.lang.Object)",
            "java.util.Optional#empty()",
            "java.util.Properties#new()",
            "java.util.Random#new(long)",
            "java.util.SimpleTimeZone#new(int,java.lang.String)",
            "java.util.UUID#new(long,long)",
            "java.util.AbstractMap$SimpleEntry#new(java.lang.Object,java.lang.Object)",
            "java.util.regex.Pattern#compile" + TEXT);

    static List<String> makersOf(Class<?> type, Project project) throws ReflectiveOperationException {
        List<String> found = new ArrayList<>();
        for (String id : MAKERS) {
            if (type.isAssignableFrom(Members.productOf(Members.find(project, id)))) found.add(id);
        }
        return found;
    }
}
