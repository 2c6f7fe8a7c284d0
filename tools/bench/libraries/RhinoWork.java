// jars: js
// run: -Xmx32m RhinoWork 1
// stress-interval: 20000
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Scriptable;

/** Runs one script in Rhino's interpreter, and again compiled to classes. */
public class RhinoWork {
    static final String SCRIPT = """
        var out = java.lang.System.out;
        function Heap(before) { this.items = []; this.before = before; }
        Heap.prototype.push = function (item) {
          var a = this.items, i = a.push(item) - 1;
          for (; i > 0 && this.before(item, a[(i - 1) >> 1]); i = (i - 1) >> 1) a[i] = a[(i - 1) >> 1];
          a[i] = item;
        };
        Heap.prototype.pop = function () {
          var a = this.items, top = a[0], last = a.pop(), i = 0;
          for (var child = 1; child < a.length; i = child, child = 2 * i + 1) {
            if (child + 1 < a.length && this.before(a[child + 1], a[child])) child++;
            if (!this.before(a[child], last)) break;
            a[i] = a[child];
          }
          if (a.length) a[i] = last;
          return top;
        };
        function cheapestPath(side, seed) {
          var cost = [], best = {}, queue = new Heap((x, y) => x.cost < y.cost);
          for (var i = 0; i < side * side; i++) cost.push((seed = seed * 16807 % 2147483647) % 9 + 1);
          queue.push({at: 0, cost: 0});
          while (queue.items.length) {
            let step = queue.pop();
            if (step.at in best) continue;
            best[step.at] = step.cost;
            [1, -1, side, -side].map(d => step.at + d).filter(to => to >= 0 && to < cost.length)
                .forEach(to => queue.push({at: to, cost: step.cost + cost[to]}));
          }
          return best[side * side - side / 2];
        }
        function* primes() {
          for (var n = 2, found = []; ; n++) if (found.every(p => n % p)) { found.push(n); yield n; }
        }
        for (var round = 1; round <= rounds; round++) {
          var counts = {}, sieve = primes(), sum = 0;
          text.replace(/[a-z]+/g, word => { counts[word] = (counts[word] || 0) + round; });
          var top = Object.keys(counts).sort((a, b) => counts[b] - counts[a] || (a < b ? -1 : 1)).slice(0, 3);
          for (var i = 0; i < 60; i++) sum += Math.sqrt(sieve.next().value);
          out.println(JSON.stringify({path: cheapestPath(16, round), top: top, sum: sum.toFixed(6),
                                      words: Object.keys(JSON.parse(JSON.stringify(counts))).length}));
        }
        var list = new java.util.ArrayList();
        ["pear", "fig", "banana"].forEach(fruit => list.add(fruit));
        java.util.Collections.sort(list, new java.util.Comparator({compare: (a, b) => a.length - b.length}));
        out.println(list + " " + new Date(86400000).toISOString());
        try { null.field; } catch (e) { out.println(e.name + " at line " + e.lineNumber); }
        """;

    public static void main(String[] args) {
        for (int optimization : new int[] {-1, 9}) {
            try (Context context = Context.enter()) {
                context.setLanguageVersion(Context.VERSION_ES6);
                context.setOptimizationLevel(optimization);
                Scriptable scope = context.initStandardObjects();
                scope.put("rounds", scope, Work.size(args));
                scope.put("text", scope, Work.sentence(new java.util.Random(1), 600));
                context.evaluateString(scope, SCRIPT, "work.js", 1, null);
            }
        }
    }
}
