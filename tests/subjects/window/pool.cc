// A thread pool whose tasks all go through one cache, behind a std::mutex on the heap.
#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

class Pool {
public:
  explicit Pool(int size) {
    for (int i = 0; i < size; i++)
      workers.emplace_back(&Pool::serve, this); // CREATE LINE
  }

  ~Pool() {
    for (size_t i = 0; i < workers.size(); i++)
      submit(nullptr);
    for (std::thread &worker : workers)
      worker.join(); // JOIN LINE
  }

  void submit(std::function<void()> task) {
    std::lock_guard<std::mutex> guard(lock);
    tasks.push(std::move(task));
    ready.notify_one();
  }

private:
  std::function<void()> take() {
    std::unique_lock<std::mutex> guard(lock);
    ready.wait(guard, [this] { return !tasks.empty(); });
    std::function<void()> task = std::move(tasks.front());
    tasks.pop();
    return task;
  }

  void serve() {
    while (std::function<void()> task = take())
      task();
  }

  std::mutex lock;
  std::condition_variable ready;
  std::queue<std::function<void()>> tasks;
  std::vector<std::thread> workers;
};

struct Cache {
  std::mutex lock;

  void fill() {
    lock.lock(); // WAIT LINE
    std::this_thread::sleep_for(3ms);
    lock.unlock(); // SIGNAL LINE
    std::this_thread::sleep_for(1ms);
  }
};

int main() {
  auto cache = std::make_unique<Cache>();
  Pool pool(4);
  for (int i = 0; i < 60; i++)
    pool.submit([&] { cache->fill(); });
}
