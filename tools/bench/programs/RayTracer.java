import java.util.concurrent.Callable;

/** Spheres and reflections, in floats and small immutable vectors. */
class RayTracer implements Callable<Long> {
    record Vec(float x, float y, float z) {
        Vec plus(Vec v) { return new Vec(x + v.x, y + v.y, z + v.z); }
        Vec minus(Vec v) { return new Vec(x - v.x, y - v.y, z - v.z); }
        Vec times(float k) { return new Vec(x * k, y * k, z * k); }
        float dot(Vec v) { return x * v.x + y * v.y + z * v.z; }
        Vec unit() { return times(1 / (float) Math.sqrt(dot(this))); }
    }

    record Sphere(Vec centre, float radius) {
        float distance(Vec origin, Vec direction) {
            Vec offset = centre.minus(origin);
            float along = offset.dot(direction), inside = radius * radius - offset.dot(offset) + along * along;
            return inside < 0 ? -1 : along - (float) Math.sqrt(inside);
        }
    }

    private final Sphere[] scene = {new Sphere(new Vec(0, -101, 5), 100), new Sphere(new Vec(-1.2f, 0, 4), 1),
        new Sphere(new Vec(1, 0, 5), 1), new Sphere(new Vec(0, 2, 7), 1.5f)};
    private final Vec light = new Vec(1, 2, -1).unit();

    private float shade(Vec origin, Vec direction, int bounces) {
        Sphere hit = null;
        float nearest = Float.MAX_VALUE;
        for (Sphere sphere : scene) {
            float distance = sphere.distance(origin, direction);
            if (distance > 1e-3f && distance < nearest) {
                nearest = distance;
                hit = sphere;
            }
        }
        if (hit == null || bounces == 0) return Math.abs(direction.y());
        Vec point = origin.plus(direction.times(nearest)), normal = point.minus(hit.centre()).unit();
        Vec reflected = direction.minus(normal.times(2 * direction.dot(normal)));
        return 0.6f * Math.max(0, normal.dot(light)) + 0.4f * shade(point, reflected, bounces - 1);
    }

    @Override
    public Long call() {
        int size = 330;
        long sum = 0;
        for (int y = 0; y < size; y++) {
            for (int x = 0; x < size; x++) {
                Vec direction = new Vec((float) x / size - 0.5f, 0.5f - (float) y / size, 1).unit();
                sum += Math.round(255 * shade(new Vec(0, 0, 0), direction, 4));
            }
        }
        return sum;
    }
}
