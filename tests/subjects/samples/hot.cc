// Two threads spend most of their time in one loop, under a member function of a template.
#include <thread>

template <class Number> struct Mill {
  __attribute__((noinline)) static void grind(Number turns) {
    // clang-format off
    for (volatile Number i = 0; i < turns; i = i + 1) {} // HOT LINE
    // clang-format on
  }
};

int main() {
  std::thread other([] { Mill<long>::grind(1500000000); });
  Mill<long>::grind(1500000000);
  other.join();
}
