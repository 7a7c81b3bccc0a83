package inquest.testing;

import java.util.List;

/** A test that JUnit knows of before anything runs. Its invocations, if it has any, come to light as it runs. */
final class TestCase {
    String id;
    String uniqueId;
    String file;
    List<String> titles;
    List<String> aliases;
    /** The class that declares its method, which may be a superclass. */
    String className = "";
    String methodName = "";
    int line;
    boolean leftOut;
    /** Its place in JUnit's own order. */
    int place;

    /** Whether a result of this test is an invocation that JUnit can run without the others. */
    boolean runsAlone(String resultId) {
        return resultId.substring(id.length()).matches(" \\[\\d+]") && uniqueId.matches(".*/\\[test-template:[^/]*");
    }
}
