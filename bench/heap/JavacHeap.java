package heap;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.util.List;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** javac's trees for the sources in a folder, and its symbols for all of java.base, as an editor would keep them. */
public final class JavacHeap {
    private static int load(Element element) {
        return 1 + element.getEnclosedElements().stream().mapToInt(JavacHeap::load).sum();
    }

    public static void main(String[] args) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        JavacTask task = (JavacTask) compiler.getTask(null, files, diagnostics, List.of("-proc:none"), null,
                files.getJavaFileObjectsFromPaths(Alive.sources(args[0])));
        Object trees = task.parse();
        task.analyze();
        Meter.verify(diagnostics.getDiagnostics().stream().filter(d -> d.getKind() == Diagnostic.Kind.ERROR).count(), 0);
        System.out.println("symbols: " + load(task.getElements().getModuleElement("java.base")));
        Alive.print(List.of(task, trees));
    }
}
