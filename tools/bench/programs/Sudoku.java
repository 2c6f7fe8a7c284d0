import java.util.concurrent.Callable;

/** Backtracking over a two-dimensional array, and an edit distance in another. */
class Sudoku implements Callable<Long> {
    private final int[][] grid = new int[9][9];
    private long guesses;

    private boolean allowed(int row, int column, int digit) {
        for (int i = 0; i < 9; i++) {
            if (grid[row][i] == digit || grid[i][column] == digit) return false;
            if (grid[row / 3 * 3 + i / 3][column / 3 * 3 + i % 3] == digit) return false;
        }
        return true;
    }

    /** Counts completions, until the guesses run out. */
    private int solutions(int cell) {
        if (cell == 81) return 1;
        int row = cell / 9, column = cell % 9, found = 0;
        for (int digit = 1; digit <= 9 && guesses < 50_000; digit++) {
            if (!allowed(row, column, digit)) continue;
            guesses++;
            grid[row][column] = digit;
            found += solutions(cell + 1);
            grid[row][column] = 0;
        }
        return found;
    }

    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                cost[i][j] = i == 0 || j == 0 ? i + j : Math.min(Math.min(cost[i - 1][j], cost[i][j - 1]) + 1,
                        cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1));
            }
        }
        return cost[a.length()][b.length()];
    }

    @Override
    public Long call() {
        return 1000L * solutions(0) + distance("kitten sat ".repeat(50), "sitting cat ".repeat(50));
    }
}
