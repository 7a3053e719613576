package heap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.DocumentationTool;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import jdk.javadoc.doclet.DocletEnvironment;
import jdk.javadoc.doclet.StandardDoclet;

/** javadoc, when it has just written the pages for the sources in a folder. */
public final class JavadocHeap extends StandardDoclet {
    @Override
    public boolean run(DocletEnvironment environment) {
        boolean succeeded = super.run(environment);
        Alive.print(List.of(this, environment));
        return succeeded;
    }

    public static void main(String[] args) throws IOException {
        DocumentationTool javadoc = ToolProvider.getSystemDocumentationTool();
        StandardJavaFileManager files = javadoc.getStandardFileManager(null, null, null);
        Path pages = Files.createTempDirectory("javadoc-heap");
        List<String> options = List.of("-quiet", "-private", "-Xdoclint:none", "-d", pages.toString());
        boolean succeeded = javadoc.getTask(null, files, null, JavadocHeap.class, options,
                files.getJavaFileObjectsFromPaths(Alive.sources(args[0]))).call();
        try (Stream<Path> written = Files.walk(pages)) {
            written.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        }
        System.exit(succeeded ? 0 : 1);
    }
}
