import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.LexerInterpreter;
import org.antlr.v4.runtime.ParserInterpreter;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.tool.Grammar;

/**
 * Has ANTLR's own interpreter judge sentences, for grammars.py. It runs no embedded code.
 *
 * <p>Its arguments are a folder to write in, a file with a sentence in hexadecimal on each line, the
 * start rule, and the grammar's files with the lexer's first. It prints "ok" or the error for each
 * sentence, and nothing if ANTLR refuses the grammar.
 */
public class GrammarJudge {
    private static final BaseErrorListener THROWER = new BaseErrorListener() {
        @Override
        public void syntaxError(Recognizer<?, ?> recognizer, Object symbol, int line, int column,
                                String message, RecognitionException cause) {
            throw new IllegalArgumentException(line + ":" + column + " " + message);
        }
    };

    private static void parse(Grammar lexing, Grammar parsing, String start, String text,
                              PredictionMode mode) {
        LexerInterpreter lexer = lexing.createLexerInterpreter(CharStreams.fromString(text));
        lexer.removeErrorListeners();
        lexer.addErrorListener(THROWER);
        CommonTokenStream tokens = new CommonTokenStream(lexer);
        ParserInterpreter parser = parsing.createParserInterpreter(tokens);
        parser.removeErrorListeners();
        parser.addErrorListener(THROWER);
        parser.getInterpreter().setPredictionMode(mode);
        parser.parse(parsing.getRule(start).index);
        if (tokens.LA(1) != Token.EOF) {
            throw new IllegalArgumentException("it stops before " + tokens.LT(1));
        }
    }

    /** The quicker way of predicting accepts nothing that the full one refuses. */
    private static String judge(Grammar lexing, Grammar parsing, String start, String text) {
        String verdict = "";
        for (PredictionMode mode : new PredictionMode[] {PredictionMode.SLL, PredictionMode.LL}) {
            try {
                parse(lexing, parsing, start, text, mode);
                return "ok";
            } catch (RuntimeException | StackOverflowError error) {
                verdict = error.toString().replaceAll("[^ -~]", "?");
            }
        }
        return verdict;
    }

    public static void main(String[] arguments) throws Exception {
        Tool tool = new Tool(new String[] {"-o", arguments[0], "-Xexact-output-dir"});
        Grammar lexing = null;
        Grammar parsing = null;
        for (int i = 3; i < arguments.length; i++) {
            parsing = tool.createGrammar(tool.parseGrammar(arguments[i]));
            parsing.fileName = arguments[i];
            tool.process(parsing, i + 1 < arguments.length);
            lexing = lexing == null ? parsing : lexing;
        }
        if (tool.getNumErrors() > 0) {
            return;
        }
        for (String line : Files.readAllLines(Path.of(arguments[1]))) {
            String text = new String(HexFormat.of().parseHex(line), StandardCharsets.UTF_8);
            System.out.println(judge(lexing, parsing, arguments[2], text));
        }
    }
}
