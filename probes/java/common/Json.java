package inquest.common;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** JSON as maps, lists, strings, numbers, booleans and null. A library would clash with the project's own. */
public final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /** An object from names and values in turn. Null values are left out. */
    public static Map<String, Object> object(Object... namesAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            if (namesAndValues[i + 1] != null) object.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return object;
    }

    /** A field of an object, as the type that the caller expects. */
    @SuppressWarnings("unchecked")
    public static <T> T get(Map<String, Object> object, String name) {
        return (T) object.get(name);
    }

    /** Reads what Inquest wrote, so it expects valid text with no white space. Every number is a Double. */
    @SuppressWarnings("unchecked")
    public static Map<String, Object> parse(String text) {
        return (Map<String, Object>) new Json(text).readValue();
    }

    /** The result is ASCII, whatever the strings hold. */
    public static String write(Object value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    private static void write(Object value, StringBuilder out) {
        if (value instanceof Map) {
            out.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                quote(entry.getKey().toString(), out);
                write(entry.getValue(), out.append(':'));
                out.append(',');
            }
            close('}', out);
        } else if (value instanceof Collection) {
            out.append('[');
            for (Object item : (Collection<?>) value) {
                write(item, out);
                out.append(',');
            }
            close(']', out);
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            out.append(value);
        } else {
            quote(value.toString(), out);
        }
    }

    private static void close(char bracket, StringBuilder out) {
        if (out.charAt(out.length() - 1) == ',') out.setLength(out.length() - 1);
        out.append(bracket);
    }

    private static void quote(String text, StringBuilder out) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') out.append('\\').append(c);
            else if (c < ' ' || c > '~') out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            else out.append(c);
        }
        out.append('"');
    }

    private Object readValue() {
        if (take('"')) return readString();
        if (take('{')) {
            Map<String, Object> object = new LinkedHashMap<>();
            while (!take('}')) {
                String name = (String) readValue();
                take(':');
                object.put(name, readValue());
                take(',');
            }
            return object;
        }
        if (take('[')) {
            List<Object> list = new ArrayList<>();
            while (!take(']')) {
                list.add(readValue());
                take(',');
            }
            return list;
        }
        int start = at;
        while (",]}".indexOf(text.charAt(at)) < 0) at++;
        String word = text.substring(start, at);
        if (word.equals("true") || word.equals("false")) return Boolean.valueOf(word);
        return word.equals("null") ? null : Double.valueOf(word);
    }

    private String readString() {
        StringBuilder out = new StringBuilder();
        for (char c = text.charAt(at++); c != '"'; c = text.charAt(at++)) {
            if (c != '\\') out.append(c);
            else if (take('u')) out.append((char) Integer.parseInt(text.substring(at, at += 4), 16));
            else out.append("\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(text.charAt(at++))));
        }
        return out.toString();
    }

    private boolean take(char expected) {
        boolean found = text.charAt(at) == expected;
        if (found) at++;
        return found;
    }
}
