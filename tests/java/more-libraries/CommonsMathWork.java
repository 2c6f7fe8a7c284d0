// jars: commons-math3
// stress-interval: 20000
import java.util.Random;
import org.apache.commons.math3.analysis.integration.SimpsonIntegrator;
import org.apache.commons.math3.analysis.interpolation.SplineInterpolator;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.linear.*;
import org.apache.commons.math3.ode.FirstOrderDifferentialEquations;
import org.apache.commons.math3.ode.nonstiff.DormandPrince853Integrator;
import org.apache.commons.math3.primes.Primes;
import org.apache.commons.math3.random.MersenneTwister;
import org.apache.commons.math3.stat.correlation.SpearmansCorrelation;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.transform.*;

/** Factors matrices, transforms a signal, integrates and does statistics. */
public class CommonsMathWork {
    static void print(String name, double value) {
        System.out.printf(java.util.Locale.ROOT, "%s %.5e%n", name, value);
    }

    static void matrices(Random random) {
        double[][] cells = new double[90][];
        java.util.Arrays.setAll(cells, row -> random.doubles(cells.length).toArray());
        RealMatrix matrix = new Array2DRowRealMatrix(cells);
        print("determinant", new LUDecomposition(matrix).getDeterminant());
        print("inverse", new QRDecomposition(matrix).getSolver().getInverse().getNorm());
        print("condition", new SingularValueDecomposition(matrix).getConditionNumber());
        print("eigenvalue", new EigenDecomposition(matrix.multiply(matrix.transpose())).getRealEigenvalue(0));
    }

    static void signal() {
        MersenneTwister twister = new MersenneTwister(1);
        double[] times = new double[1 << 15], samples = new double[times.length];
        for (int i = 0; i < times.length; i++) samples[i] = (times[i] = i) % 50 + twister.nextGaussian();
        Complex[] spectrum = new FastFourierTransformer(DftNormalization.STANDARD).transform(samples, TransformType.FORWARD);
        print("spectrum", spectrum[655].abs());
        DescriptiveStatistics statistics = new DescriptiveStatistics(samples);
        print("shape", statistics.getKurtosis() + statistics.getPercentile(90));
        print("correlation", new SpearmansCorrelation().correlation(times, samples));
        print("area", new SimpsonIntegrator().integrate(1 << 20, new SplineInterpolator().interpolate(times, samples), 0, 300));
    }

    static void oscillator() {
        double[] state = {1, 0};
        new DormandPrince853Integrator(1e-8, 1, 1e-10, 1e-10).integrate(new FirstOrderDifferentialEquations() {
            public int getDimension() { return 2; }

            public void computeDerivatives(double time, double[] y, double[] rates) {
                rates[0] = y[1];
                rates[1] = (1 - y[0] * y[0]) * y[1] - y[0];
            }
        }, 0, state, 600, state);
        print("oscillator", state[0]);
    }

    public static void main(String[] args) {
        matrices(new Random(1));
        signal();
        oscillator();
        int factors = 0;
        for (int i = 0; i < 3000; i++) factors += Primes.primeFactors(1_000_000_000 + i).size();
        System.out.println(factors);
    }
}
