import java.util.*;
import java.util.concurrent.Callable;

/** A Forth-like interpreter that switches on the words themselves. */
class StackMachine implements Callable<Long> {
    @Override
    public Long call() {
        String[] words = "0 !sum 30000 !n begin @n dup * 7 mod @sum + !sum @n 1 - dup !n until @sum".split(" ");
        Deque<Long> stack = new ArrayDeque<>();
        Map<String, Long> variables = new HashMap<>();
        for (int at = 0, loop = 0; at < words.length; at++) {
            String word = words[at];
            switch (word) {
                case "+" -> stack.push(stack.pop() + stack.pop());
                case "-" -> stack.push(-stack.pop() + stack.pop());
                case "*" -> stack.push(stack.pop() * stack.pop());
                case "mod" -> {
                    long divisor = stack.pop();
                    stack.push(stack.pop() % divisor);
                }
                case "dup" -> stack.push(stack.peek());
                case "begin" -> loop = at;
                case "until" -> at = stack.pop() == 0 ? at : loop;
                default -> {
                    switch (word.charAt(0)) {
                        case '@' -> stack.push(variables.get(word.substring(1)));
                        case '!' -> variables.put(word.substring(1), stack.pop());
                        default -> stack.push(Long.parseLong(word));
                    }
                }
            }
        }
        return stack.pop();
    }
}
