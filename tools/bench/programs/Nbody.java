import java.util.Random;
import java.util.concurrent.Callable;

/** Gravity between a few bodies: doubles in fields. */
class Nbody implements Callable<Long> {
    static final class Body {
        double x, y, z, vx, vy, vz, mass;
    }

    private static void attract(Body a, Body b, double step) {
        double dx = b.x - a.x, dy = b.y - a.y, dz = b.z - a.z;
        double square = dx * dx + dy * dy + dz * dz + 0.01;
        double pull = step * b.mass / (square * Math.sqrt(square));
        a.vx += dx * pull;
        a.vy += dy * pull;
        a.vz += dz * pull;
    }

    @Override
    public Long call() {
        Random random = new Random(7);
        Body[] bodies = new Body[12];
        for (int i = 0; i < bodies.length; i++) {
            Body body = bodies[i] = new Body();
            body.x = random.nextDouble();
            body.y = random.nextDouble();
            body.z = random.nextDouble();
            body.mass = 1 + i;
        }
        for (int tick = 0; tick < 15_000; tick++) {
            for (Body a : bodies) {
                for (Body b : bodies) if (a != b) attract(a, b, 0.001);
            }
            for (Body body : bodies) {
                body.x += body.vx * 0.001;
                body.y += body.vy * 0.001;
                body.z += body.vz * 0.001;
            }
        }
        return Double.doubleToLongBits(bodies[0].x);
    }
}
