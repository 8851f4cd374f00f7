// A C++ thread pool that runs short tasks, each with a future.
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace {
std::mutex lock;
std::condition_variable filled;
std::deque<std::packaged_task<void()>> tasks;

void submit(std::packaged_task<void()> task) {
  std::lock_guard guard(lock);
  tasks.push_back(std::move(task));
  filled.notify_one();
}

void serve() {
  for (;;) {
    std::unique_lock guard(lock);
    filled.wait(guard, [] { return !tasks.empty(); });
    auto task = std::move(tasks.front());
    tasks.pop_front();
    guard.unlock();
    if (!task.valid())
      return;
    task();
  }
}
} // namespace

int main() { // NOLINT(bugprone-exception-escape)
  std::vector<std::jthread> workers(4);
  for (auto &worker : workers)
    worker = std::jthread(serve);
  for (int batch = 0; batch < 4000; batch++) {
    std::vector<std::future<void>> results;
    for (int i = 0; i < 16; i++) {
      std::packaged_task<void()> task([] {
        for (int step = 0; step < 20000; step++)
          __asm__ volatile("");
      });
      results.push_back(task.get_future());
      submit(std::move(task));
    }
    for (auto &result : results)
      result.get();
  }
  for (size_t i = 0; i < workers.size(); i++)
    submit({});
}
