// jars: groovy-all
// stress-interval: 20000
import groovy.lang.GroovyShell;
import org.codehaus.groovy.control.CompilerConfiguration;

/** Compiles and runs Groovy: traits, closures, transformations, metaclasses and builders. */
public class GroovyWork {
    public static void main(String[] args) {
        new GroovyShell(new CompilerConfiguration()).evaluate("""
            trait Greets { String greet() { "I am $name" } }
            @groovy.transform.Canonical class Person implements Greets { String name; int age }
            def people = [new Person('Ann', 31), new Person('Bo', 17), new Person('Cy', 45)]
            println people.groupBy { it.age >= 18 }.collectEntries { k, v -> [k, v*.greet()] }
            Integer.metaClass.twice = { -> delegate * 2 }
            def fib
            fib = { n -> n < 2 ? n as BigInteger : fib(n - 1) + fib(n - 2) }.memoize()
            println "${21.twice()} ${fib(60)} ${people.max { it.age }}"
            def text = new StringWriter()
            new groovy.xml.MarkupBuilder(text).club { people.each { p -> member(age: p.age, p.name) } }
            println new XmlSlurper().parseText(text.toString()).member.findAll { it.@age.toInteger() > 20 }*.text()
            try { assert people.size() == 4 } catch (AssertionError e) { println e.message }
            """);
    }
}
