package inquest.testing;

import inquest.common.Json;
import java.util.Map;

/** A test's result, as engine/languages/testing.ts reads it. */
final class Results {
    static Map<String, Object> of(String id, String testId, String status, double seconds) {
        return Json.object("id", id, "testId", testId, "status", status, "seconds", seconds, "tracing", "whole");
    }
}
