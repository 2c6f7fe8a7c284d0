import java.util.*;
import java.util.concurrent.Callable;

/** A simulation of shop tills, with a priority queue of events and a switch on their kind. */
class EventQueue implements Callable<Long> {
    enum Kind { ARRIVE, SERVE, LEAVE }

    record Event(long time, int order, Kind kind, int till) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Integer.compare(order, other.order);
        }
    }

    private final Queue<Event> events = new PriorityQueue<>();
    private int scheduled;

    private void schedule(long time, Kind kind, int till) {
        events.add(new Event(time, scheduled++, kind, till));
    }

    @Override
    public Long call() {
        Random random = new Random(5);
        Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
        List<Deque<Long>> lines = new ArrayList<>();
        for (int till = 0; till < 50; till++) {
            lines.add(new ArrayDeque<>());
            schedule(till, Kind.ARRIVE, till);
        }
        long waited = 0;
        while (scheduled < 100_000) {
            Event event = events.remove();
            Deque<Long> line = lines.get(event.till());
            counts.merge(event.kind(), 1, Integer::sum);
            switch (event.kind()) {
                case ARRIVE -> {
                    if (line.isEmpty()) schedule(event.time(), Kind.SERVE, event.till());
                    line.addLast(event.time());
                    schedule(event.time() + random.nextInt(100), Kind.ARRIVE, event.till());
                }
                case SERVE -> schedule(event.time() + random.nextInt(90), Kind.LEAVE, event.till());
                case LEAVE -> {
                    waited += event.time() - line.removeFirst();
                    if (!line.isEmpty()) schedule(event.time(), Kind.SERVE, event.till());
                }
            }
        }
        return waited + counts.get(Kind.LEAVE);
    }
}
