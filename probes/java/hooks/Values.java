package inquest.hooks;

import java.util.ArrayList;
import java.util.List;

/** Records the arguments, locals and results of watched functions. Instrumented code calls it. */
public final class Values {
    public static volatile List<Watch> watches = List.of();

    /** For each thread, the watched calls under way. Null stands for one that is not recorded. */
    private static final ThreadLocal<List<Call>> underWay = ThreadLocal.withInitial(ArrayList::new);

    public static void enter(int watch, int line) {
        List<Watch> current = watches;
        underWay.get().add(Show.isShowing() || watch >= current.size() ? null : current.get(watch).begin(line));
    }

    /** A lambda of a watched function adds to that function's call, if it runs during one. */
    public static void enterLambda(int watch, int line) {
        List<Call> calls = underWay.get();
        Call call = innermost();
        boolean own = call != null && watch < watches.size() && call.watch == watches.get(watch);
        calls.add(own ? call : null);
        if (own) call.reach(line);
    }

    /** A lambda is also given the variables that it captured, which keep the line that they were set on. */
    public static void given(Object value, String name) {
        Call call = innermost();
        if (call != null && !name.equals("this") && !call.holds(name, value)) call.assign(name, value);
    }

    public static void argument(Object value, String name) {
        Call call = innermost();
        if (call == null) return;
        call.arguments.put(name, Show.of(value));
        call.assign(name, value);
    }

    public static void line(int line) {
        Call call = innermost();
        if (call != null) call.reach(line);
    }

    public static void assigned(Object value, String name) {
        Call call = innermost();
        if (call != null) call.assign(name, value);
    }

    public static void returned(Object value) {
        if (innermost() != null) end("returned", Show.of(value));
        leave();
    }

    public static void returnedNothing() {
        if (innermost() != null) end("returned", "nothing");
        leave();
    }

    public static void raised(Throwable error) {
        if (innermost() != null && !(error instanceof Coverage.Stopped)) end("raised", Show.of(error));
        leave();
    }

    private static void end(String kind, String value) {
        Call call = innermost();
        call.exitKind = kind;
        call.exitValue = value;
        call.settle();
    }

    public static void leave() {
        List<Call> calls = underWay.get();
        if (!calls.isEmpty()) calls.remove(calls.size() - 1);
    }

    private static Call innermost() {
        List<Call> calls = underWay.get();
        return calls.isEmpty() ? null : calls.get(calls.size() - 1);
    }
}
