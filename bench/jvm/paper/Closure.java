package paper;

import com.google.javascript.jscomp.CompilationLevel;
import com.google.javascript.jscomp.Compiler;
import com.google.javascript.jscomp.CompilerOptions;
import com.google.javascript.jscomp.SourceFile;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Compiles a script with the simple optimisations. */
public final class Closure {
    private static final Stage STAGE = new Stage(Closure::accepts);

    private Closure() {}

    private static boolean accepts(byte[] input) {
        Compiler compiler = new Compiler(new PrintStream(OutputStream.nullOutputStream()));
        CompilerOptions options = new CompilerOptions();
        compiler.disableThreads();
        CompilationLevel.SIMPLE_OPTIMIZATIONS.setOptionsForCompilationLevel(options);
        SourceFile script = SourceFile.fromCode("input", new String(input, StandardCharsets.UTF_8));
        return compiler.compile(SourceFile.fromCode("externs", ""), script, options).success;
    }

    public static boolean run(byte[] input) throws Exception {
        return STAGE.run(input);
    }
}
