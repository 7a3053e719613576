import harness.Benchmark;
import java.util.Random;

/** Floating point on object fields: a star cluster under gravity. */
public final class NBody extends Benchmark {
    private static final double TIME_STEP = 0.001;
    private static final double SOFTENING = 0.01;

    static final class Body {
        double x, y, z;
        double vx, vy, vz;
        final double mass;

        Body(Random random) {
            x = random.nextDouble() - 0.5;
            y = random.nextDouble() - 0.5;
            z = random.nextDouble() - 0.5;
            mass = 0.01 + random.nextDouble() / 10;
        }

        void attract(Body other) {
            double dx = other.x - x;
            double dy = other.y - y;
            double dz = other.z - z;
            double squared = dx * dx + dy * dy + dz * dz + SOFTENING;
            double pull = TIME_STEP / (squared * Math.sqrt(squared));
            accelerate(dx, dy, dz, pull * other.mass);
            other.accelerate(dx, dy, dz, -pull * mass);
        }

        void accelerate(double dx, double dy, double dz, double scale) {
            vx += dx * scale;
            vy += dy * scale;
            vz += dz * scale;
        }

        void move() {
            x += vx * TIME_STEP;
            y += vy * TIME_STEP;
            z += vz * TIME_STEP;
        }

        double kineticEnergy() {
            return mass * (vx * vx + vy * vy + vz * vz) / 2;
        }
    }

    NBody() {
        super("NBody", 4611872877825856422L);
    }

    @Override
    protected long iterate() {
        Random random = new Random(1);
        Body[] bodies = new Body[32];
        for (int i = 0; i < bodies.length; i++) {
            bodies[i] = new Body(random);
        }
        for (int step = 0; step < 1500; step++) {
            advance(bodies);
        }
        double energy = 0;
        for (Body body : bodies) {
            energy += body.kineticEnergy();
        }
        return Double.doubleToLongBits(energy);
    }

    private static void advance(Body[] bodies) {
        for (int i = 0; i < bodies.length; i++) {
            for (int j = i + 1; j < bodies.length; j++) {
                bodies[i].attract(bodies[j]);
            }
        }
        for (Body body : bodies) {
            body.move();
        }
    }

    public static void main(String[] args) throws Exception {
        new NBody().run(args);
    }
}
