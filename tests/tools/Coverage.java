import java.io.File;
import java.util.*;
import org.jacoco.core.analysis.*;
import org.jacoco.core.tools.ExecFileLoader;

/** Prints what JaCoCo has counted in each method. Arguments: its file, and class files. */
public class Coverage {
    public static void main(String[] arguments) throws Exception {
        ExecFileLoader loader = new ExecFileLoader();
        loader.load(new File(arguments[0]));
        Analyzer analyzer = new Analyzer(loader.getExecutionDataStore(), type -> {
            for (IMethodCoverage method : type.getMethods())
                System.out.println(method.getName() + " " + method.getInstructionCounter() + method.getBranchCounter());
        });
        for (String file : Arrays.asList(arguments).subList(1, arguments.length)) analyzer.analyzeAll(new File(file));
    }
}
