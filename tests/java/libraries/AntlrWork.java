// jars: antlr4 antlr4-runtime antlr3-runtime stringtemplate4 treelayout
// run: -Xmx48m AntlrWork
// stress-interval: 20000
import java.nio.file.Files;
import java.nio.file.Path;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserInterpreter;
import org.antlr.v4.tool.Grammar;

/** Generates a parser from a left-recursive grammar, and parses with the grammar's automaton. */
public class AntlrWork {
    static final String GRAMMAR = """
        grammar Calc;
        program : statement* EOF ;
        statement : ID '=' expr ';' # Assign | 'if' expr statement ('else' statement)? # If ;
        expr : <assoc=right> expr '^' expr | expr ('*' | '/') expr | expr ('+' | '-') expr
             | ID '(' (expr (',' expr)*)? ')' | '(' expr ')' | ID | NUMBER ;
        ID : [a-z]+ ;
        NUMBER : [0-9]+ ('.' [0-9]+)? ;
        SPACE : [ \\n]+ -> skip ;
        """;

    public static void main(String[] args) throws Exception {
        Work.inTemporaryFolder(folder -> {
            Path source = Files.writeString(folder.resolve("Calc.g4"), GRAMMAR);
            Tool tool = new Tool(new String[] {"-visitor", "-o", folder.toString(), source.toString()});
            tool.processGrammarsOnCommandLine();
            System.out.println("errors: " + tool.getNumErrors());
            for (String name : new String[] {"CalcParser.java", "CalcLexer.java", "CalcVisitor.java"}) {
                String text = Files.readString(folder.resolve(name)).replace(folder.toString(), "");
                System.out.println(name + ": " + Work.checksum(text));
            }
        });
        Grammar grammar = new Grammar(GRAMMAR);
        for (String input : new String[] {"x = 1 + 2 * f(y, 3) ^ 2 ^ z; if x if y a = 1; else a = 2;", "x = (1 + ;"}) {
            ParserInterpreter parser = grammar.createParserInterpreter(
                    new CommonTokenStream(grammar.createLexerInterpreter(CharStreams.fromString(input))));
            System.out.println(parser.parse(0).toStringTree(parser) + " " + parser.getNumberOfSyntaxErrors());
        }
    }
}
