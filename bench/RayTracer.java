import harness.Benchmark;
import java.util.ArrayList;
import java.util.List;

/** Monomorphic calls to small methods, and short-lived vectors. */
public final class RayTracer extends Benchmark {
    private static final int SIZE = 128;
    private static final Vector LIGHT = new Vector(-1, 2, -1.5).normalized();

    record Vector(double x, double y, double z) {
        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y, z + other.z);
        }

        Vector minus(Vector other) {
            return new Vector(x - other.x, y - other.y, z - other.z);
        }

        Vector times(double factor) {
            return new Vector(x * factor, y * factor, z * factor);
        }

        double dot(Vector other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Vector normalized() {
            return times(1 / Math.sqrt(dot(this)));
        }
    }

    record Ray(Vector origin, Vector direction) {}

    interface Shape {
        double distanceAlong(Ray ray);

        Vector normalAt(Vector point);
    }

    record Sphere(Vector centre, double radius) implements Shape {
        @Override
        public double distanceAlong(Ray ray) {
            Vector toCentre = centre.minus(ray.origin());
            double along = toCentre.dot(ray.direction());
            double discriminant = along * along - toCentre.dot(toCentre) + radius * radius;
            return discriminant < 0 ? Double.POSITIVE_INFINITY : along - Math.sqrt(discriminant);
        }

        @Override
        public Vector normalAt(Vector point) {
            return point.minus(centre).normalized();
        }
    }

    private final List<Shape> scene = new ArrayList<>();

    RayTracer() {
        super("RayTracer", -5171052502991119934L);
        for (int i = 0; i < 12; i++) {
            scene.add(new Sphere(new Vector(i % 4 * 2 - 3, i / 4 * 2 - 2, 8 + i % 3), 0.95));
        }
    }

    private double brightness(Ray ray, int bounces) {
        Shape nearest = null;
        double nearestDistance = Double.POSITIVE_INFINITY;
        for (Shape shape : scene) {
            double distance = shape.distanceAlong(ray);
            if (distance > 1e-9 && distance < nearestDistance) {
                nearest = shape;
                nearestDistance = distance;
            }
        }
        if (nearest == null) {
            return 0.1;
        }
        Vector point = ray.origin().plus(ray.direction().times(nearestDistance));
        Vector normal = nearest.normalAt(point);
        double diffuse = Math.max(0, normal.dot(LIGHT));
        if (bounces == 0) {
            return diffuse;
        }
        Vector reflected = ray.direction().minus(normal.times(2 * normal.dot(ray.direction())));
        return 0.7 * diffuse + 0.3 * brightness(new Ray(point, reflected), bounces - 1);
    }

    @Override
    protected long iterate() {
        Vector eye = new Vector(0, 0, 0);
        long hash = 0;
        for (int y = 0; y < SIZE; y++) {
            for (int x = 0; x < SIZE; x++) {
                Vector direction = new Vector(x - SIZE / 2, y - SIZE / 2, SIZE).normalized();
                hash = hash * 31 + (int) (255 * brightness(new Ray(eye, direction), 3));
            }
        }
        return hash;
    }

    public static void main(String[] args) throws Exception {
        new RayTracer().run(args);
    }
}
