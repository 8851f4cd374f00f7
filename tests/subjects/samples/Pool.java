import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A pool of four threads whose tasks work, and then add to one total under its monitor. */
public class Pool {
  static long total;

  static synchronized void add(long part) {
    total += part;
  }

  public static void main(String[] arguments) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    for (int task = 0; task < 400; task++) {
      pool.submit(() -> {
        long x = 1;
        for (int i = 0; i < 2_000_000; i++) x = x * 6364136223846793005L + 1;
        add(x);
      });
    }
    pool.shutdown();
    pool.awaitTermination(1, TimeUnit.MINUTES);
    System.out.println(total);
  }
}
