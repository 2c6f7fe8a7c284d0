// jars: clojure
// stress-interval: 20000
import clojure.java.api.Clojure;

/** Compiles and runs Clojure: protocols, macros, laziness, transactions, agents and interop. */
public class ClojureWork {
    public static void main(String[] args) {
        Clojure.var("clojure.core", "load-string").invoke("""
            (defprotocol Area (area [shape]))
            (defrecord Box [w h] Area (area [_] (* w h)))
            (defmacro unless [test & body] `(when-not ~test ~@body))
            (defmulti kind class)
            (defmethod kind Number [_] :number)
            (defmethod kind :default [_] :other)
            (def fibs (lazy-cat [0N 1N] (map + fibs (rest fibs))))
            (println (area (->Box 2/3 9)) (unless false (map kind [1 "a"])) (nth fibs 200))
            (let [a (ref 100) b (ref 0) log (agent 0)]
              (run! deref (doall (for [_ (range 4)]
                (future (dotimes [_ 25] (dosync (alter a dec) (alter b inc) (send log inc)))))))
              (await log)
              (println @a @b @log))
            (println (into (sorted-map) (frequencies (re-seq #"[aeiou]" "transducers are reusable"))))
            (println (str (proxy [Object] [] (toString [] (.toUpperCase (identity "proxied"))))))
            (shutdown-agents)
            (flush)""");
    }
}
