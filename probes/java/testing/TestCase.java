package inquest.testing;

import java.util.List;

/** A test that JUnit knows of before anything runs. Its invocations, if it has any, come to light as it runs. */
final class TestCase {
    String id;
    String uniqueId;
    String file;
    List<String> titles;
    /** The class that declares its method, which may be a superclass. */
    String className = "";
    String methodName = "";
    int line;
    boolean leftOut;
    /** Its place in JUnit's own order. */
    int place;
}
