// One of oneTBB's two tasks takes 100 ms, and main waits for it.
#include "../spin.h"

#include <atomic>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

int main() { // NOLINT(bugprone-exception-escape)
  tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 2);
  tbb::task_arena(2).execute([] {
    tbb::task_group group;
    std::atomic<bool> begun(false);
    group.run([&] {
      begun = true;
      nap(100); // not spinning, or each of main's yields before its wait would last a time slice
    });
    while (!begun)
      nap(0.1);
    group.wait(); // WAIT LINE
  });
  nap(100);
}
