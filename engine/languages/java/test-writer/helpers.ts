/** Methods that a written test may call, by name. They need no library. */
const helpers: Record<string, string> = {
  standIn: `
/** \`answers\` holds method names and results in turn; a method's last result is kept. Other calls are noted. */
private static <T> T standIn(Class<T> type, java.util.List<java.util.List<Object>> calls, Object... answers) {
    java.util.Map<Object, java.util.LinkedList<Object>> queues = new java.util.HashMap<>();
    for (int at = 0; at < answers.length; at += 2) {
        queues.computeIfAbsent(answers[at], name -> new java.util.LinkedList<>()).add(answers[at + 1]);
    }
    return type.cast(java.lang.reflect.Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, given) -> {
        java.util.LinkedList<Object> queue = queues.get(method.getName());
        if (queue != null) {
            Object answer = queue.size() > 1 ? queue.poll() : queue.peek();
            if (answer instanceof Throwable) throw (Throwable) answer;
            return answer;
        }
        java.util.List<Object> call = new java.util.ArrayList<>();
        call.add(method.getName());
        if (given != null) java.util.Collections.addAll(call, given);
        calls.add(call);
        return given != null && method.getReturnType().isInstance(given[0]) ? given[0] : null;
    }));
}`,
  inject: `
private static void inject(Object owner, String name, Object value) throws Exception {
    java.lang.reflect.Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    field.set(owner, value);
}`,
  fileHolding: `
/** With null, there is no such file. */
private static java.nio.file.Path fileHolding(String text) throws Exception {
    java.nio.file.Path path = java.nio.file.Files.createTempDirectory("test").resolve("file.txt");
    return text == null ? path : java.nio.file.Files.write(path, text.getBytes("UTF-8"));
}`,
};

/** The lines of those that some statements call and a test file lacks. */
export const helpersFor = (statements: string[], existing: string): string[] =>
  Object.entries(helpers)
    .filter(
      ([name]) => new RegExp(`(?<![\\w.])${name}\\(`).test(statements.join('\n')) && !existing.includes(` ${name}(`),
    )
    .flatMap(([, source]) => source.split('\n'));
