"""Writes seeded random Java programs that stress the translator and the compiler.

A program is many small methods over every primitive type, objects and arrays, with branches,
loops, handlers, locks and dispatch. It runs them often enough to be optimised several times,
with inputs that drift so that cold paths and new receivers turn up late, and sums all results
and the places of all exceptions. Methods call only earlier ones, within a budget, so it ends.

For the compiler's sake there are loops over arrays that may be one and the same, with counters
that run past either end or near overflow; new objects that escape only now and then; the library's
methods that it replaces; and a subclass that is first loaded while compiled frames are running.
"""

import random
import re

NUMBERS = ["int", "int", "int", "long", "long", "float", "double", "byte", "short", "char"]
TYPES = NUMBERS + ["boolean", "boolean", "Base", "Base"]
EDGES = {
    "int": ["0", "1", "-1", "2", "7", "31", "32", "255", "Integer.MIN_VALUE", "Integer.MAX_VALUE"],
    "long": ["0L", "1L", "-1L", "63L", "2147483647L", "-2147483649L", "1L << 40", "Long.MIN_VALUE"],
    "float": ["0f", "-0f", "1f", "2.5f", "1e30f", "Float.NaN", "Float.NEGATIVE_INFINITY"],
    "double": ["0d", "-0d", "1d", "0.1", "-3e18", "1e300", "Double.NaN"],
}
CAUGHT = ["ArithmeticException", "NullPointerException", "IndexOutOfBoundsException",
          "ClassCastException", "RuntimeException"]
BUDGET = 150
# Calls that the compiler replaces, by their result. Each field names the type of an argument.
LIBRARY = {
    "int": ["Math.abs({int})", "Math.addExact({int}, {short})", "Math.multiplyExact({byte}, {int})",
            "Math.floorMod({int}, {int} | 1)", "Long.bitCount({long})",
            "Integer.numberOfLeadingZeros({int})", "Long.numberOfTrailingZeros({long})",
            "Integer.reverseBytes({int})", "Integer.rotateLeft({int}, {int})",
            "Long.compare({long}, {long})", "Double.compare({double}, {double})",
            "Float.floatToIntBits({float})", "TEXTS[{int} & 3].length()",
            "TEXTS[{int} & 3].hashCode()", "{int} / 7", "{int} % -12", "{int} / 16"],
    "long": ["Math.abs({long})", "Math.subtractExact({long}, {int})", "{long} / 1000", "{long} % 8",
             "Math.multiplyHigh({long}, {long})", "Long.rotateLeft({long}, 13)",
             "Math.floorDiv({long}, 3L)", "Long.reverseBytes({long})", "{long} / Long.MIN_VALUE"],
    "double": ["Math.abs({double})", "Math.floor({double})", "Math.ceil({double})",
               "Math.rint({double})", "Math.sqrt({double})", "Double.longBitsToDouble({long})"],
    "float": ["Math.abs({float})", "Float.intBitsToFloat({int})"],
    "char": ["TEXTS[{int} & 3].charAt({int} & 7)", "Character.toUpperCase((char) ({char} & 255))",
             "builder().append({char}).charAt({int} & 3)"],
    "short": ["Character.isLetterOrDigit({char} & 255) ? 1 : 2",
              "TEXTS[{int} & 3].equals(TEXTS[1]) ? 3 : 4"],
}


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.name = f"P{seed}"
        self.methods = []  # (name, result, parameters, kind, cost)
        self.variables = []
        self.cost = self.weight = self.names = 0
        self.result = None

    def pick(self, options):
        return self.random.choice(options)

    def chance(self, share):
        return self.random.random() < share

    def constant(self, kind):
        if kind == "boolean":
            return self.pick(["true", "false", "FLAG"])
        if kind == "Base":
            return self.pick(["new Base()", "new Left()", "new Right()", "SHARED", "SHARED"]
                             + ["(Base) null"] * self.chance(0.2))
        if kind in EDGES:
            return f"({self.pick(EDGES[kind])})"
        return f"({kind}) ({self.pick(EDGES['int'])})"

    def place(self, kind, depth):
        """Something that can be assigned to."""
        named = [name for name, its in self.variables if its == kind and name[0] != "i"]
        if named and self.chance(0.6):
            return self.pick(named)
        choice = self.random.randrange(3)
        if choice == 0 or depth <= 0:
            return f"s_{kind}"
        if choice == 1:
            return f"({self.value('Base', depth - 1)}).f_{kind}"
        return f"a_{kind}[({self.value('int', depth - 1)}) {self.pick(['& 7'] * 12 + ['% 9'])}]"

    def call(self, kind, depth):
        fitting = [method for method in self.methods
                   if method[1] == kind and self.cost + method[4] * self.weight < BUDGET]
        if not fitting:
            return self.constant(kind)
        name, _, parameters, form, cost = self.pick(fitting)
        self.cost += cost * self.weight
        arguments = ", ".join(self.value(each, depth - 1) for each in parameters)
        if form == "static":
            return f"{name}({arguments})"
        cast = "(Face) " if form == "interface" else ""
        return f"({cast}({self.value('Base', depth - 1)})).{name}({arguments})"

    def value(self, kind, depth):
        named = [name for name, its in self.variables if its == kind]
        if depth <= 0 or self.chance(0.1):
            return self.pick(named) if named and self.chance(0.75) else self.constant(kind)
        choice = self.random.randrange(10)
        if choice == 0:
            return self.place(kind, depth)
        if choice == 1:
            return f"({self.place(kind, depth - 1)} = {self.value(kind, depth - 1)})"
        if choice == 2:
            test = self.value("boolean", depth - 1)
            both = [f"({kind}) ({self.value(kind, depth - 1)})" for _ in range(2)]
            return f"({test} ? {both[0]} : {both[1]})"
        if choice <= 5:
            return self.call(kind, depth)
        if kind == "boolean":
            return self.condition(depth)
        if kind == "Base":
            inner = self.value(kind, depth - 1)
            return f"((Base) (Left) (Object) {inner})" if self.chance(0.05) else inner
        return f"({kind}) ({self.arithmetic(kind, depth)})"

    def condition(self, depth):
        choice = self.random.randrange(6)
        if choice == 0:
            left, right = self.value("boolean", depth - 1), self.value("boolean", depth - 1)
            return f"({left} {self.pick(['&&', '||', '^', '&& !'])} {right})"
        if choice == 1:
            test = self.pick(["== null", "!= null", "instanceof Left", "instanceof Marker",
                              f"== (Object) ({self.value('Base', depth - 1)})"])
            return f"((Object) ({self.value('Base', depth - 1)}) {test})"
        kind = self.pick(NUMBERS)
        relation = self.pick(["<", "<=", ">", ">=", "==", "!="])
        return f"({self.value(kind, depth - 1)} {relation} {self.value(kind, depth - 1)})"

    def arithmetic(self, kind, depth):
        choice = self.random.randrange(9)
        if choice == 8 and kind in LIBRARY:
            return re.sub(r"\{(\w+)}", lambda field: f"({self.value(field[1], depth - 1)})",
                          self.pick(LIBRARY[kind]))
        if choice == 0:
            return self.value(self.pick(NUMBERS), depth - 1)
        if choice == 1:
            return self.pick(["{}++", "--{}", "-({})"]).format(self.place(kind, depth - 1))
        left, right = self.value(kind, depth - 1), self.value(kind, depth - 1)
        if choice == 2:
            return f"Math.{self.pick(['min', 'max'])}({left}, {right})"
        operators = ["+", "-", "*"] * 3 + ["/", "%"]
        if kind not in ("float", "double"):
            operators += ["&", "|", "^", "<<", ">>", ">>>"] * 2
        if choice == 3:
            return f"{self.place(kind, depth - 1)} {self.pick(operators)}= {right}"
        return f"{left} {self.pick(operators)} {right}"

    def declare(self, prefix, kind):
        self.names += 1
        self.variables.append((f"{prefix}{self.names}", kind))
        return self.variables[-1][0]

    def block(self, depth):
        outer = len(self.variables)
        lines = [self.statement(depth) for _ in range(self.random.randint(1, 3))]
        del self.variables[outer:]
        return "{\n" + "\n".join(lines) + "\n}"

    def loop(self, depth):
        counter = self.declare("i", "int")
        self.weight *= 3
        leave = f"if ({self.value('boolean', 1)}) {self.pick(['break', 'continue'])};"
        body = self.block(depth - 1)
        self.weight //= 3
        self.variables.pop()
        return f"for (int {counter} = 0; {counter} < 3; {counter}++) {{ {leave} {body} }}"

    def counter(self, counter, array):
        """The head of a loop, and what to subtract from its counter to get an index."""
        step = self.pick([1, 1, 1, 2, 3])
        small = f"(({self.value('int', 1)}) & 15)"
        if self.chance(0.3):
            # Only the count of turns ends one that wraps around.
            sign, edge, test = self.pick([("+", "Integer.MAX_VALUE", "<"),
                                          ("-", "Integer.MIN_VALUE", ">")])
            back = "-" if sign == "+" else "+"
            limit = f"{edge} {back} ({small} & {self.pick([0, 1, 3])})"
            origin = f"{edge} - 9" if sign == "+" else edge
            return (f"int {counter} = {edge} {back} 9, {counter}e = {limit}; {counter} {test}"
                    f"{self.pick(['', '='])} {counter}e; {counter} {sign}= {step}"), origin
        end = self.pick([f"{array}.length"] * 3 + [f"{array}.length - 1", small, "8"])
        start = self.pick(["0", "0", "1", f"{small} - 1"])
        if self.chance(0.3):
            return (f"int {counter} = {end} - 1; {counter} >{self.pick(['', '='])} {start};"
                    f" {counter} -= {step}"), "0"
        return (f"int {counter} = {start}, {counter}e = {end};"
                f" {counter} {self.pick(['<'] * 5 + ['<='])} {counter}e; {counter} += {step}"), "0"

    def array_loop(self, depth):
        kind = self.pick(["int", "int", "long", "double", "byte", "char", "Base"])
        self.names += 1
        first, second, turns = (f"{prefix}{self.names}" for prefix in "uwn")
        arrays = [f"{self.value('boolean', 1)} ? a_{kind} : b_{kind}", f"a_{kind}", f"b_{kind}"]
        before = (f"{kind}[] {first} = {self.pick(arrays)}, {second} = {self.pick(arrays)};"
                  f" int {turns} = 0;")
        counter = f"i{self.names}c"
        head, origin = self.counter(counter, first)
        self.variables.append((counter, "int"))
        self.weight *= 8

        def element():
            index = self.pick(["{0}"] * 6 + ["{0} - 1", "{0} + 1", "7 - ({0})", "2", "({0}) & 7"])
            return f"{self.pick([first, first, second])}[{index.format(f'{counter} - ({origin})')}]"

        lines = [f"mix({element()});", f"{element()} = {element()};",
                 f"{element()} = {self.value(kind, 1)};", f"s_{kind} = {element()};",
                 f"if ({self.value('boolean', 1)}) mix({element()});", self.block(depth - 2)]
        body = "\n".join(self.random.sample(lines, self.random.randint(1, 4)))
        if self.chance(0.25):
            body = f"try {{ {body} }} catch (RuntimeException {turns}e) {{ note({turns}e); }}"
        self.weight //= 8
        self.variables.pop()
        return f"{{ {before} for ({head}) {{ if (++{turns} > 14) break; {body} }} }}"

    def fresh_object(self, depth):
        """It is filled in, and escapes only on some paths."""
        kind = self.pick(TYPES)
        first = self.value(kind, 1)
        name = self.declare("v", "Base")
        escape = self.pick([f"s_Base = {name};", f"SHARED.f_Base = {name};",
                            f"a_Base[1] = {name};", f"synchronized ({name}) {{ mix(1); }}"])
        return (f"Base {name} = new {self.pick(['Base', 'Left', 'Right'])}();"
                f" {name}.f_{kind} = {first}; if ({self.value('boolean', 1)}) {{ {escape} }}"
                f" {self.block(depth - 1)} mix({name}.f_{kind});")

    def statement(self, depth):
        self.cost += self.weight
        kind = self.pick(TYPES)
        choice = self.random.randrange(15 if depth > 0 else 5)
        if choice == 14:
            return self.fresh_object(depth)
        if choice >= 12 and self.weight < 8:
            return self.array_loop(depth)
        if choice == 11:
            return "if (round > 1100) s_Base = (Base) Factory.late();"
        if choice <= 1:
            initial = self.value(kind, 2)
            return f"{kind} {self.declare('v', kind)} = {initial};"
        if choice == 2:
            return f"{self.place(kind, 2)} = {self.value(kind, 3)};"
        if choice == 3:
            return f"mix({self.value(kind, 3)});"
        if choice == 4:
            leave = self.pick([f"return {self.value(self.result, 2)}"] * 5
                              + ["throw new IllegalStateException()"])
            return f"if ({self.value('boolean', 2)}) {leave};"
        if choice <= 6:
            test = self.value("boolean", 2)
            return f"if ({test}) {self.block(depth - 1)} else {self.block(depth - 1)}"
        if choice == 7:
            return self.loop(depth)
        if choice == 8:
            keys = self.random.sample(self.pick([range(5), range(-15, 16)]), 3)
            cases = "".join(f"case {key}: {self.block(depth - 1)} {self.pick(['', 'break;'])}\n"
                            for key in keys)
            return f"switch (({self.value('int', 2)}) % 16) {{\n{cases}}}"
        if choice == 9:
            return f"synchronized ({self.value('Base', 1)}) {self.block(depth - 1)}"
        text = f"try {self.block(depth - 1)}"
        self.names += 1
        error = f"e{self.names}"
        text += f" catch ({self.pick(CAUGHT)} {error}) {{ note({error}); {self.block(depth - 1)} }}"
        return text + (f" finally {self.block(depth - 1)}" if self.chance(0.4) else "")

    def body(self, name, result, parameters, is_static):
        self.variables = [(f"p{i}", kind) for i, kind in enumerate(parameters)]
        signature = ", ".join(f"{kind} {each}" for each, kind in self.variables)
        if not is_static:
            self.variables.append(("it", "Base"))
        self.cost, self.weight, self.result = 1, 1, result
        count = self.pick([0, 0, 0, 1, 1, 2, 4])
        lines = [self.statement(self.pick([0, 1, 2])) for _ in range(count)]
        lines.append(f"return {self.value(result, self.pick([1, 2, 3]))};")
        modifiers = ("static " if is_static else "public ") + "synchronized " * self.chance(0.1)
        start = "" if is_static else "Base it = this;\n"
        return f"{modifiers}{result} {name}({signature}) {{\n{start}" + "\n".join(lines) + "\n}\n"

    def source(self):
        members = {owner: "" for owner in ("static", "Face", "Base", "Left", "Right", "Late")}
        calls = ""
        for index in range(14):
            name, result = f"m{index}", self.pick(TYPES)
            parameters = [self.pick(TYPES) for _ in range(self.pick([0, 1, 2, 3] * 4 + [9]))]
            form = self.pick(["static", "static", "virtual", "interface"])
            owners = ["static"] if form == "static" else self.pick(
                [["Base"], ["Base", "Late"], ["Base", "Left"], ["Base", "Left", "Right"]])
            cost = 0
            for owner in owners:
                members[owner] += self.body(name, result, parameters, form == "static")
                cost = max(cost, self.cost)
            if form == "interface":
                signature = ", ".join(f"{kind} p{i}" for i, kind in enumerate(parameters))
                members["Face"] += f"{result} {name}({signature});\n"
            self.methods.append((name, result, parameters, form, cost))
            arguments = ", ".join({"Base": "base", "boolean": "x % 5 == 0"}.get(
                kind, f"({kind}) (x >> {self.random.randrange(8)})") for kind in parameters)
            target = "" if form == "static" else "base."
            calls += (f"try {{ mix({target}{name}({arguments})); }}"
                      " catch (RuntimeException e) { note(e); }\n")
        kinds = sorted(set(TYPES))
        fields = "".join(f"{self.pick(['', '', 'volatile '])}{kind} f_{kind};" for kind in kinds)
        statics = "".join(f"static {kind} s_{kind}; static {kind}[] a_{kind} = new {kind}[8],"
                          f" b_{kind} = new {kind}[12];\n" for kind in kinds)
        return f"""class {self.name} extends Sums {{
interface Marker {{}}
interface Face {{ {members['Face']} }}
static class Base implements Face {{ {fields} {members['Base']} }}
static class Left extends Base {{ {members['Left']} }}
static final class Right extends Base implements Marker {{ {members['Right']} }}
static class Late extends Base {{ {members['Late']} }}
static class Factory {{ static Object late() {{ return new Late(); }} }}
static int round;
static final boolean FLAG = Boolean.parseBoolean("{self.pick(['true', 'false'])}");
static final Base SHARED = new Left();
{statics}{members['static']}
static void run() {{
for (round = 0; round < 1500; round++) {{
int x = round < 500 ? round : round * round * 40503 - 70000;
Base base = round < 900 || x % 3 == 0 ? new Base() : x % 3 == 1 ? new Left() : new Right();
if (round > 1300 && x % 4 == 0) base = (Base) Factory.late();
s_Base = SHARED.f_Base = base.f_Base = a_Base[round & 7] = base;
{calls}}}
}}
}}
"""


SUMS = """
class Sums {
    static long sum;
    static void mix(long value) { sum = sum * 1000003 + value; }
    static void mix(double value) { mix(Double.doubleToLongBits(value)); }
    static void mix(boolean value) { mix(value ? 3 : 5); }
    static void mix(Object value) { mix(value == null ? 0 : value.getClass().getName().length()); }
    static final String[] TEXTS = {"plain text", "caf\\u00e9 au lait", "\\u20ac12.50",
                                   "digits 0123"};
    static StringBuilder text;
    static StringBuilder builder() {
        return text.length() < 40 ? text : (text = new StringBuilder("abc"));
    }
    static int notes;
    static void note(RuntimeException e) {
        mix(e.getClass().getName().length());
        if (++notes % 29 != 0) return;
        mix(String.valueOf(e.getMessage()).hashCode());
        for (StackTraceElement frame : e.getStackTrace()) mix(frame.getLineNumber());
    }
}
"""


def sources(seeds):
    """File names and texts. Main prints a line for each seed."""
    runs = "".join(f'text = new StringBuilder(); P{seed}.run();'
                   f' System.out.println("{seed} " + sum); sum = notes = 0;\n'
                   for seed in seeds)
    main = f"class Main extends Sums {{ public static void main(String[] args) {{\n{runs}}} }}"
    return {"Main.java": main + SUMS} | {f"P{seed}.java": Program(seed).source() for seed in seeds}
