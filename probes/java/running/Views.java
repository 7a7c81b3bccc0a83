package inquest.running;

import inquest.hooks.Fields;
import inquest.hooks.Show;
import inquest.hooks.Snapshots;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.BaseStream;

/** Values as callers see them. An object of an edited class is seen by what it answers, so its fields are its own affair. */
class Views extends Snapshots {
    private static final int MOST_DRAINED = 200;
    private static final int DEEPEST_READING = 3;

    final Run run;
    private int readings;

    Views(Run run) {
        this.run = run;
    }

    @Override
    protected Object whole(Object value) throws ReflectiveOperationException {
        if (StandIn.of(value) != null) return StandIn.of(value).name;
        boolean isLazy = value instanceof BaseStream
                || value instanceof Iterator
                || (value instanceof Iterable
                        && !Fields.isOfJdk(value.getClass())
                        && !run.classes.isOwn(value.getClass()));
        return isLazy && mayRunCode() ? drained(value) : super.whole(value);
    }

    boolean mayRunCode() {
        return true;
    }

    private Object drained(Object value) {
        List<Object> items = new ArrayList<>();
        try {
            Iterator<?> each = value instanceof BaseStream
                    ? ((BaseStream<?, ?>) value).iterator()
                    : value instanceof Iterable ? ((Iterable<?>) value).iterator() : (Iterator<?>) value;
            while (items.size() < MOST_DRAINED && each.hasNext()) items.add(each.next());
        } catch (RuntimeException error) {
            items.add(error);
        }
        return sequence(value instanceof BaseStream ? "Stream" : "list", items, items.size());
    }

    @Override
    protected List<List<Object>> members(Object value) {
        boolean isEdited = mayRunCode() && run.classes.isEdited(value.getClass());
        List<List<Object>> entries = new ArrayList<>();
        for (Field field : Fields.of(value.getClass())) {
            boolean isHidden = isEdited && !Classes.isExposed(field);
            if (isHidden || Modifier.isTransient(field.getModifiers())) continue;
            Object part = Fields.read(field, value);
            // A library's machinery, such as a client, is large, and holds nothing that the edit made.
            boolean isMachinery = part != null
                    && plain(part) == null
                    && !run.classes.isOwn(value.getClass())
                    && !Fields.isOfJdk(part.getClass())
                    && !Fields.isVisible(field);
            entries.add(List.of(field.getName(), isMachinery ? "<" + Show.nameOf(part.getClass()) + ">" : of(part)));
        }
        if (!isEdited || readings >= DEEPEST_READING) return entries;
        readings++;
        for (Method method : run.classes.methodsOf(value.getClass())) {
            boolean reads =
                    run.program.isReader(method) || (method.getName().equals("iterator") && value instanceof Iterable);
            if (reads && !run.program.isEditedBeside(method))
                entries.add(List.of(method.getName() + "()", answerOf(method, value)));
        }
        readings--;
        return entries;
    }

    Object answerOf(Method method, Object owner, Object... given) {
        try {
            method.trySetAccessible();
            return of(method.invoke(owner, given));
        } catch (InvocationTargetException thrown) {
            if (Run.isStop(thrown.getCause())) throw (Error) thrown.getCause();
            return "raises " + Show.nameOf(thrown.getCause().getClass());
        } catch (IllegalAccessException | IllegalArgumentException unreadable) {
            return UNSEEN;
        }
    }

    /** Every field, with none of the project's code run. */
    static final class Inside extends Views {
        Inside(Run run) {
            super(run);
        }

        @Override
        boolean mayRunCode() {
            return false;
        }
    }
}
