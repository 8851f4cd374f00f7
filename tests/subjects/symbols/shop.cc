/* Waits through the C++ library, from a method, a template, an operator and a lambda. */
#include <array>
#include <condition_variable>
#include <mutex>
#include <thread>

using std::chrono::milliseconds;

namespace shop {
struct Guarded {
  std::timed_mutex lock;
};

template <typename Item> struct Queue : Guarded {
  void pop(const Item &) {
    std::unique_lock<std::mutex> held(mutex);
    filled.wait_for(held, milliseconds(1)); /* POP WAIT */
  }
  void operator<<(const Item &) {
    std::lock_guard<std::timed_mutex> held(lock);
    (void)lock.try_lock_for(milliseconds(1)); /* PUSH WAIT */
  }
  std::mutex mutex;
  std::condition_variable filled;
};

Queue<std::pair<int, long>> orders; /* ORDERS DEFINITION */

struct Till {
  static std::array<Guarded, 4> drawers;
};
std::array<Guarded, 4> Till::drawers;

namespace {
void audit(int) {
  static std::timed_mutex books;
  std::lock_guard<std::timed_mutex> held(books);
  (void)books.try_lock_for(milliseconds(1)); /* AUDIT WAIT */
}
} // namespace
} // namespace shop

int main() {
  std::thread clerk([] { /* LAMBDA ENTRY */
                         std::timed_mutex &lock = shop::Till::drawers[2].lock;
                         std::lock_guard<std::timed_mutex> held(lock);
                         (void)lock.try_lock_for(milliseconds(1)); /* LAMBDA WAIT */
  });
  clerk.join();
  shop::orders.pop({});
  shop::orders << std::pair<int, long>();
  shop::audit(1);
}
