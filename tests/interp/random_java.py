"""Writes seeded random Java programs that stress the translator.

A program is many small methods over every primitive type, objects and arrays, with branches,
loops, handlers, locks and dispatch. It runs them often enough to be optimised several times,
with inputs that drift so that cold paths and new receivers turn up late, and sums all results
and the places of all exceptions. Methods call only earlier ones, within a budget, so it ends.
"""

import random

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
        choice = self.random.randrange(8)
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

    def statement(self, depth):
        self.cost += self.weight
        kind = self.pick(TYPES)
        choice = self.random.randrange(11 if depth > 0 else 5)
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
        members = {owner: "" for owner in ("static", "Face", "Base", "Left", "Right")}
        calls = ""
        for index in range(14):
            name, result = f"m{index}", self.pick(TYPES)
            parameters = [self.pick(TYPES) for _ in range(self.random.randrange(4))]
            form = self.pick(["static", "static", "virtual", "interface"])
            owners = ["static"] if form == "static" else self.pick(
                [["Base"], ["Base", "Left"], ["Base", "Left", "Right"]])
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
        statics = "".join(f"static {kind} s_{kind}; static {kind}[] a_{kind} = new {kind}[8];\n"
                          for kind in kinds)
        return f"""class {self.name} extends Sums {{
interface Marker {{}}
interface Face {{ {members['Face']} }}
static class Base implements Face {{ {fields} {members['Base']} }}
static class Left extends Base {{ {members['Left']} }}
static final class Right extends Base implements Marker {{ {members['Right']} }}
static final boolean FLAG = Boolean.parseBoolean("{self.pick(['true', 'false'])}");
static final Base SHARED = new Left();
{statics}{members['static']}
static void run() {{
for (int round = 0; round < 1500; round++) {{
int x = round < 500 ? round : round * round * 40503 - 70000;
Base base = round < 900 || x % 3 == 0 ? new Base() : x % 3 == 1 ? new Left() : new Right();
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
    runs = "".join(f'P{seed}.run(); System.out.println("{seed} " + sum); sum = notes = 0;\n'
                   for seed in seeds)
    main = f"class Main extends Sums {{ public static void main(String[] args) {{\n{runs}}} }}"
    return {"Main.java": main + SUMS} | {f"P{seed}.java": Program(seed).source() for seed in seeds}
