package inquest.maven;

import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionResult;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;

/** Resolves jars with the project's own repositories, mirrors and credentials. */
final class Dependencies {
    private final MavenSession session;
    private final ProjectDependenciesResolver resolver;
    private final RepositorySystem repositories;

    Dependencies(MavenSession session, ProjectDependenciesResolver resolver, RepositorySystem repositories) {
        this.session = session;
        this.resolver = resolver;
        this.repositories = repositories;
    }

    /** In the order of the classpath. Modules of this build are listed, but have no file. */
    List<Dependency> of(MavenProject module, boolean withTests) throws Exception {
        List<Dependency> all = new ArrayList<>();
        DefaultDependencyResolutionRequest request =
                new DefaultDependencyResolutionRequest(module, session.getRepositorySession());
        request.setResolutionFilter((node, parents) -> {
            Dependency dependency = node.getDependency();
            if (dependency == null || (!withTests && dependency.getScope().equals("test"))) return false;
            if (moduleOf(dependency.getArtifact()) == null) return true;
            all.add(dependency);
            return false;
        });
        DependencyResolutionResult result = resolver.resolve(request);
        all.addAll(result.getResolvedDependencies());
        return all;
    }

    MavenProject moduleOf(Artifact artifact) {
        for (MavenProject each : session.getAllProjects()) {
            boolean same = each.getGroupId().equals(artifact.getGroupId())
                    && each.getArtifactId().equals(artifact.getArtifactId())
                    && each.getVersion().equals(artifact.getBaseVersion());
            if (same) return each;
        }
        return null;
    }

    List<String> fetch(MavenProject module, List<String> ids) throws Exception {
        List<ArtifactRequest> requests = new ArrayList<>();
        for (String id : ids) {
            requests.add(new ArtifactRequest(new DefaultArtifact(id), module.getRemoteProjectRepositories(), null));
        }
        return pathsOf(repositories.resolveArtifacts(session.getRepositorySession(), requests));
    }

    List<String> fetchWithDependencies(MavenProject module, String id) throws Exception {
        Dependency root = new Dependency(new DefaultArtifact(id), "runtime");
        DependencyRequest request =
                new DependencyRequest(new CollectRequest(root, module.getRemoteProjectRepositories()), null);
        return pathsOf(repositories.resolveDependencies(session.getRepositorySession(), request).getArtifactResults());
    }

    private static List<String> pathsOf(List<ArtifactResult> results) {
        List<String> paths = new ArrayList<>();
        for (ArtifactResult result : results) paths.add(result.getArtifact().getFile().getPath());
        return paths;
    }
}
