package inquest.maven;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What a pom sets for one plugin, for the plugin as a whole and for its executions. */
final class PluginSettings {
    private static final Pattern REFERENCE = Pattern.compile("[$@]\\{([^}]+)}");

    private final List<Xpp3Dom> layers = new ArrayList<>();
    private final Properties properties;

    /** Only executions whose ids match count. They win over the plugin's own settings. */
    PluginSettings(MavenProject module, Properties properties, String key, String executionIds) {
        this.properties = properties;
        Plugin plugin = module.getPlugin(key);
        if (plugin == null) return;
        for (PluginExecution execution : plugin.getExecutions()) {
            if (execution.getId().matches(executionIds)) add(execution.getConfiguration());
        }
        add(plugin.getConfiguration());
    }

    private void add(Object configuration) {
        if (configuration != null) layers.add((Xpp3Dom) configuration);
    }

    /** The setting, or else the property that stands for it, or else nothing. */
    String text(String name, String property) {
        for (Xpp3Dom layer : layers) {
            if (layer.getChild(name) != null) return valueOf(layer.getChild(name));
        }
        return expand(properties.getProperty(property, ""));
    }

    List<Xpp3Dom> items(String name) {
        List<Xpp3Dom> items = new ArrayList<>();
        for (Xpp3Dom layer : layers) {
            if (layer.getChild(name) != null) items.addAll(List.of(layer.getChild(name).getChildren()));
        }
        return items;
    }

    List<String> texts(String name) {
        List<String> texts = new ArrayList<>();
        for (Xpp3Dom item : items(name)) texts.add(valueOf(item));
        return texts;
    }

    Map<String, String> table(String name) {
        Map<String, String> table = new LinkedHashMap<>();
        for (Xpp3Dom item : items(name)) {
            boolean longForm = item.getChild("name") != null;
            table.putIfAbsent(longForm ? valueOf(item.getChild("name")) : item.getName(),
                    valueOf(longForm ? item.getChild("value") : item));
        }
        return table;
    }

    String valueOf(Xpp3Dom node) {
        return node == null || node.getValue() == null ? "" : expand(node.getValue().trim());
    }

    /** A property that only another plugin would set, as a coverage tool sets `argLine`, is empty here. */
    private String expand(String text) {
        return REFERENCE.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(properties.getProperty(match.group(1), "")));
    }
}
