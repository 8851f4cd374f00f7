// usage: standard NAME. main waits 100 ms on that primitive, for a thread that lets it go.
#include "../spin.h"

#include <absl/synchronization/mutex.h>
#include <atomic>
#include <barrier>
#include <future>
#include <glib.h>
#include <latch>
#include <oneapi/tbb/mutex.h>
#include <semaphore>
#include <string_view>
#include <thread>

static std::atomic<bool> held;

template <class Hold, class Release, class Wait>
static void meet(Hold hold, Release release, Wait wait) {
  std::thread waker([&] {
    hold();
    held = true;
    nap(100);
    release();
  });
  while (!held)
    nap(0.1);
  wait();
  waker.join();
}

// clang-format off
#define CASE(name, hold, release, wait) \
  if (chosen == #name) meet([&] { hold; }, [&] { release; nap(0); }, [&] { wait; nap(0); })

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape)
  std::string_view chosen = argc > 1 ? argv[1] : "";
  std::latch latch(1);
  std::barrier barrier(2);
  std::counting_semaphore<> semaphore(0);
  std::atomic<long> number(0);
  std::promise<int> promise;
  GMutex mutex = {};
  GCond condition = {};
  absl::Mutex abseil;
  tbb::mutex blocks;
  CASE(latch, , latch.count_down(), latch.wait());
  CASE(barrier, , barrier.arrive_and_wait(), barrier.arrive_and_wait());
  CASE(semaphore, , semaphore.release(), semaphore.acquire());
  CASE(atomic, , (number = 1, number.notify_one()), number.wait(0));
  CASE(future, , promise.set_value(1), promise.get_future().get());
  CASE(mutex_glib, g_mutex_lock(&mutex), g_mutex_unlock(&mutex), g_mutex_lock(&mutex));
  CASE(condition_glib, , g_cond_signal(&condition), (g_mutex_lock(&mutex), g_cond_wait(&condition, &mutex)));
  CASE(mutex_abseil, abseil.Lock(), abseil.Unlock(), absl::MutexLock lock(&abseil));
  CASE(mutex_tbb, blocks.lock(), blocks.unlock(), tbb::mutex::scoped_lock lock(blocks));
  return 0;
}
