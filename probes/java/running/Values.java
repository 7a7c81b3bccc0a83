package inquest.running;

import inquest.common.Json;
import inquest.hooks.Snapshots;
import inquest.hooks.Steady;
import inquest.hooks.Survey;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds values of the JDK's everyday types from a run's plan. `Instances` builds all others. */
final class Values {
    private static final int MOST_NAMED_CLASSES = 3;
    private static final int DEEPEST = 5;
    private static final int LONGEST_LIST = 200;
    private static final Map<Class<?>, String> SLOT_TYPES = Map.of(
            Boolean.class,
            "boolean",
            Character.class,
            "char",
            Byte.class,
            "int",
            Short.class,
            "int",
            Integer.class,
            "int",
            Long.class,
            "long",
            BigInteger.class,
            "long",
            Float.class,
            "double",
            Double.class,
            "double",
            BigDecimal.class,
            "BigDecimal");
    private static final Set<Class<?>> MOMENTS =
            Set.of(LocalDate.class, LocalDateTime.class, Instant.class, ZonedDateTime.class, OffsetDateTime.class);

    private final Run run;

    Values(Run run) {
        this.run = run;
    }

    Made build(Kind kind, Place place) {
        Class<?> raw = kind.raw;
        if (raw == Object.class || raw == Number.class) return build(anyOf(raw, place), place);
        if (SLOT_TYPES.containsKey(kind.boxed()) || raw.isAssignableFrom(String.class)) return scalar(kind, place);
        if (MOMENTS.contains(raw)) return moment(raw, place);
        if (raw == Clock.class) {
            String source = name(Clock.class) + ".fixed(" + name(Instant.class) + ".parse(\"" + Steady.START + "\"), "
                    + name(ZoneOffset.class) + ".UTC)";
            return new Made(Clock.fixed(Steady.START, ZoneOffset.UTC), source);
        }
        if (raw == Class.class) {
            Class<?> meant = kind.argument(0).raw == Object.class ? String.class : kind.argument(0).raw;
            return new Made(meant, name(meant) + ".class");
        }
        if (raw == Path.class || raw == File.class) return file(raw, place);
        if (raw == Optional.class || raw == CompletableFuture.class) return holder(kind, place);
        if (raw.isArray() || raw == Iterator.class || raw == Stream.class)
            return sequence(kind, ArrayList.class, place);
        for (Class<?> container : Types.CONTAINERS) {
            if (!raw.isAssignableFrom(container) || raw == Cloneable.class) continue;
            return Map.class.isAssignableFrom(container)
                    ? mapping(kind, container, place)
                    : sequence(kind, container, place);
        }
        return run.instances.build(kind, place, null);
    }

    boolean mayBeNull(Kind kind, Place place) {
        return !kind.raw.isPrimitive() && run.program.nullable.contains(place.name);
    }

    private Map<String, Object> choose(Kind kind, Place place, String type, String... kinds) {
        List<String> allowed = List.of(kinds);
        return run.chooser.value(
                place,
                type,
                plan -> plan.equals(Chooser.NONE) ? mayBeNull(kind, place) : allowed.contains(plan.get("kind")));
    }

    private Kind anyOf(Class<?> raw, Place place) {
        List<Class<?>> types = new ArrayList<>(List.of(String.class, Integer.class, Double.class));
        if (raw == Number.class) types.remove(0);
        // The argument of `equals` is mostly of the class itself.
        else if (place.depth == 0 && run.receiverType != null) types.add(0, run.receiverType);
        if (raw == Object.class && place.depth == 0) types.addAll(namedClassesBut(types));
        List<Map<String, Object>> options = types.stream()
                .map(each -> Instances.option(each.getSimpleName()))
                .collect(Collectors.toList());
        Class<?> chosen = types.get(run.chooser.option(place.about("type"), options, 0));
        return Kind.own(chosen);
    }

    /** Code that takes any object mostly casts it to a class that it names, as a validator does. */
    private List<Class<?>> namedClassesBut(List<Class<?>> known) {
        try {
            return run.classes.project.ownClasses().stream()
                    .filter(each -> run.program.words.contains(each.getSimpleName()) && !known.contains(each))
                    .filter(each -> !Throwable.class.isAssignableFrom(each) && run.program.scope.reaches(each))
                    .limit(MOST_NAMED_CLASSES)
                    .collect(Collectors.toList());
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private Made scalar(Kind kind, Place place) {
        String type = SLOT_TYPES.getOrDefault(kind.boxed(), "String");
        Map<String, Object> plan = type.equals("boolean")
                ? choose(kind, place, type, "bool")
                : type.matches("char|String")
                        ? choose(kind, place, type, "str")
                        : type.matches("int|long")
                                ? choose(kind, place, type, "int")
                                : choose(kind, place, type, "float", "int");
        Object given = plan.get("value");
        if (given == null) return Made.NULL;
        Object value = given instanceof Double
                ? number(kind.boxed(), (Double) given, place)
                : type.equals("char")
                        ? (Object) (given + "a").charAt(0)
                        // A test that is written from this call has literals, and equal literals are one object.
                        : given instanceof String ? ((String) given).intern() : given;
        String literal = Survey.literalOf(value);
        return new Made(
                value,
                value instanceof BigDecimal || value instanceof BigInteger
                        ? literal.replace(value.getClass().getName(), name(value.getClass()))
                        : literal);
    }

    private Object number(Class<?> type, double value, Place place) {
        if (type == Integer.class) return (int) value;
        if (type == Long.class) return (long) value;
        if (type == Short.class) return (short) Math.max(Short.MIN_VALUE, Math.min(Short.MAX_VALUE, value));
        if (type == Byte.class) return (byte) Math.max(Byte.MIN_VALUE, Math.min(Byte.MAX_VALUE, value));
        if (type == Float.class) return (float) value;
        if (type == Double.class) return value;
        if (type == BigInteger.class) return BigDecimal.valueOf(value).toBigInteger();
        BigDecimal plain = BigDecimal.valueOf(value).stripTrailingZeros();
        List<Map<String, Object>> scales =
                List.of(Chooser.NONE, Instances.option("2 places"), Instances.option("3 places"));
        int places = run.chooser.option(place.about("scale"), scales, 1);
        return plain.setScale(Math.max(plain.scale(), places == 0 ? 0 : places + 1));
    }

    /** A number of days before the steady clock's reading. */
    private Made moment(Class<?> type, Place place) {
        Object days = choose(Kind.own(type), place, "int", "int").get("value");
        if (days == null) return Made.NULL;
        ZonedDateTime moment = Steady.START.atZone(ZoneOffset.UTC).minusDays(((Double) days).longValue() % 40_000);
        Object value = type == LocalDate.class
                ? moment.toLocalDate()
                : type == LocalDateTime.class
                        ? moment.toLocalDateTime()
                        : type == Instant.class
                                ? moment.toInstant()
                                : type == OffsetDateTime.class ? moment.toOffsetDateTime() : moment;
        return new Made(value, name(type) + ".parse(\"" + value + "\")");
    }

    private Made file(Class<?> type, Place place) {
        Path path = run.folder.resolve(place.key.replaceAll("\\W+", "_") + ".txt");
        boolean exists = run.chooser.option(
                        place.about("exists"), List.of(Instances.option("a file"), Instances.option("no file")), 0)
                == 0;
        Made text = exists ? scalar(Kind.own(String.class), place.member("text", "text")) : Made.NULL;
        try {
            Files.createDirectories(run.folder);
            if (text.value != null) Files.writeString(path, (String) text.value);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        String source = "fileHolding(" + text.source + ")";
        return type == File.class ? new Made(path.toFile(), source + ".toFile()") : new Made(path, source);
    }

    private Made holder(Kind kind, Place place) {
        boolean isOptional = kind.raw == Optional.class;
        List<Map<String, Object>> options = List.of(Instances.option("present"), Instances.option("empty"));
        boolean isEmpty = isOptional && run.chooser.option(place.about("present"), options, 0) == 1;
        Made content = isEmpty || kind.argument(0).raw == Void.class
                ? Made.NULL
                : build(kind.argument(0), place.member("get()", place.name + "[]"));
        if (!isOptional)
            return new Made(
                    CompletableFuture.completedFuture(content.value),
                    name(kind.raw) + ".completedFuture(" + content.source + ")");
        return new Made(
                Optional.ofNullable(content.value),
                name(kind.raw) + (content.value == null ? ".empty()" : ".of(" + content.source + ")"));
    }

    private Made sequence(Kind kind, Class<?> container, Place place) {
        Object length = choose(kind, place, "List", "list").get("length");
        if (length == null) return Made.NULL;
        Collection<Object> values = empty(container);
        List<String> sources = new ArrayList<>();
        int count = place.depth >= DEEPEST ? 0 : Math.min(LONGEST_LIST, ((Double) length).intValue());
        for (int at = 0; at < count && run.instances.hasRoom(); at++) {
            Made item = build(kind.argument(0), place.element(at));
            if (values.add(item.value)) sources.add(item.source);
        }
        String listed = String.join(", ", sources);
        if (kind.raw.isArray()) {
            Object array = Array.newInstance(kind.raw.getComponentType(), values.size());
            int at = 0;
            for (Object each : values) Array.set(array, at++, each);
            return new Made(array, "new " + name(kind.raw) + " {" + listed + "}");
        }
        // `asList` would spread a lone array, and take a lone null for one.
        boolean isLone = sources.size() == 1 && (kind.argument(0).raw.isArray() || listed.equals("null"));
        String list = (isLone
                        ? name(java.util.Collections.class) + ".singletonList("
                        : name(java.util.Arrays.class) + ".asList(")
                + listed + ")";
        if (kind.raw == Iterator.class) return new Made(values.iterator(), list + ".iterator()");
        if (kind.raw == Stream.class) return new Made(values.stream(), list + ".stream()");
        return new Made(values, "new " + name(container) + "<>(" + (sources.isEmpty() ? "" : list) + ")");
    }

    private Made mapping(Kind kind, Class<?> container, Place place) {
        Map<String, Object> plan = choose(kind, place, "Map", "dict");
        if (plan.equals(Chooser.NONE)) return Made.NULL;
        List<Made> keys = new ArrayList<>();
        int more = place.depth >= DEEPEST ? 0 : ((Double) plan.getOrDefault("moreKeys", 0.0)).intValue();
        for (Map<String, Object> named : Json.<List<Map<String, Object>>>get(plan, "keys")) {
            Object key = named.get("value");
            if (key instanceof String && kind.argument(0).raw.isInstance(key))
                keys.add(new Made(key, Snapshots.plain(key)));
            else more++;
        }
        for (int at = 0; at < more; at++) keys.add(build(kind.argument(0), place.key(at)));
        Map<Object, Object> map = empty(container);
        List<String> sources = new ArrayList<>();
        for (Made key : keys) {
            if (key.value == null || map.containsKey(key.value)) continue;
            Made value = build(kind.argument(1), place.entry(key.source, map.size()));
            map.put(key.value, value.value);
            sources.add(key.source + ", " + value.source);
        }
        String maker =
                sources.size() == 1 ? name(java.util.Collections.class) + ".singletonMap(" : name(Map.class) + ".of(";
        return new Made(
                map,
                "new " + name(container) + "<>(" + (sources.isEmpty() ? "" : maker + String.join(", ", sources) + ")")
                        + ")");
    }

    @SuppressWarnings("unchecked")
    private static <T> T empty(Class<?> container) {
        try {
            return (T) container.getConstructor().newInstance();
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    private String name(Class<?> type) {
        return Kind.nameOf(type, run.script.imports);
    }
}
