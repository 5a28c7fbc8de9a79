// Host threads that outlive a call, as an OpenMP team's do, so that starting them is not timed.
#ifndef BENCH_CUDA_CREW_CUH
#define BENCH_CUDA_CREW_CUH

#include "twin.cuh"

#include <functional>
#include <thread>
#include <vector>

class Crew : Uncopyable {
public:
  explicit Crew(int size) {
    for (int member = 1; member < size; member++)
      helpers.emplace_back([this, member] { serve(member); });
  }

  ~Crew() {
    task = nullptr;
    round++;
    for (std::thread &helper : helpers)
      helper.join();
  }

  // Runs work(member) on every member, the caller being member 0, and waits for them all.
  void run(const std::function<void(int)> &work) {
    task = &work;
    busy = helpers.size();
    round++;
    work(0);
    while (busy)
      std::this_thread::yield();
  }

private:
  void serve(int member) {
    for (size_t served = 0;; served++) {
      while (round == served)
        std::this_thread::yield();
      if (!task)
        return;
      (*task)(member);
      busy--;
    }
  }

  // `round` hands `task` to the helpers, and `busy` hands it back.
  const std::function<void(int)> *task = nullptr;
  std::atomic<size_t> round{0}, busy{0};
  std::vector<std::thread> helpers;
};

#endif
