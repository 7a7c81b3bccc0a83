package inquest.maven;

import inquest.common.Json;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.RepositorySystem;

/**
 * A Maven extension that answers Inquest's question once the poms are read, and then ends Maven. No plugin runs, so
 * nothing is written into the project, and modules that were never installed are no obstacle.
 */
public final class Answer extends AbstractMavenLifecycleParticipant {
    private ProjectDependenciesResolver resolver;
    private RepositorySystem repositories;

    @Override
    public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
        Map<String, Object> question = Json.parse(System.getenv("INQUEST_QUESTION"));
        try {
            MavenProject module = moduleIn(session, new File(Json.<String>get(question, "module")));
            Dependencies dependencies = new Dependencies(session, resolver, repositories);
            List<String> ids = Json.get(question, "fetch");
            Object answer =
                    ids != null ? dependencies.fetch(module, ids) : new Description(session, dependencies).of(module);
            Files.writeString(Paths.get(Json.<String>get(question, "answer")), Json.write(answer));
        } catch (Exception error) {
            throw new MavenExecutionException(String.valueOf(error.getMessage()), error);
        }
        System.exit(0);
    }

    private static MavenProject moduleIn(MavenSession session, File folder) throws Exception {
        for (MavenProject each : session.getAllProjects()) {
            if (each.getBasedir().getCanonicalFile().equals(folder.getCanonicalFile())) return each;
        }
        throw new Exception(folder + " is no module of this build. It may need a profile.");
    }
}
