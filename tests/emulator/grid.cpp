// One fiber runs thread after thread of a block until a barrier holds it, so a kernel without barriers costs
// next to nothing for its threads. A thread runs as far as it can before the next starts, which exposes a
// missing barrier.
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "emulator/fiber.hpp"
#include "emulator/machine.hpp"

dim3 threadIdx;  // NOLINT(readability-identifier-naming)
dim3 blockIdx;   // NOLINT(readability-identifier-naming)

namespace emulator {
namespace {

constexpr unsigned warp_size = 32;

struct Block {
  unsigned index;
  unsigned threads;
  unsigned started = 0;
  unsigned finished = 0;
  std::deque<Fiber*> ready{};
  std::vector<Fiber*> at_barrier{};
  /// By warp and mask.
  std::map<std::pair<unsigned, unsigned>, std::vector<Fiber*>> at_warp_barrier{};
  std::vector<Fiber*> sleeping{};
  /// Each thread alternates between two places for its shuffles, so that one barrier is enough for each.
  std::vector<std::array<unsigned, 2>> shuffled{};
  std::vector<unsigned> shuffle_count{};
};

const std::function<void()>* kernel_now = nullptr;
Block* block_now = nullptr;

std::vector<Fiber*>& idle_fibers() {
  static auto* const idle = new std::vector<Fiber*>;
  return *idle;
}

[[noreturn]] void die(const char* reason) {
  std::fprintf(stderr, "emulator: %s, in block %u\n", reason, blockIdx.x);
  std::abort();
}

[[noreturn]] void serve() {
  for (;;) {
    while (block_now->started < block_now->threads) {
      threadIdx.x = block_now->started++;
      (*kernel_now)();
      ++block_now->finished;
    }
    idle_fibers().push_back(Fiber::running());
    Fiber::suspend();
  }
}

void wait_in(std::vector<Fiber*>& waiting, std::size_t expected) {
  const dim3 thread = threadIdx;
  waiting.push_back(Fiber::running());
  if (waiting.size() == expected) {
    block_now->ready.insert(block_now->ready.end(), waiting.begin(), waiting.end());
    waiting.clear();
  }
  Fiber::suspend();
  threadIdx = thread;
}

/// Runs the block until it ends, which it returns, or waits for another.
bool advance(Block& block) {
  block_now = &block;
  blockIdx.x = block.index;
  for (Fiber* sleeper : std::exchange(block.sleeping, {})) block.ready.push_back(sleeper);
  while (!block.ready.empty() || block.started < block.threads) {
    Fiber* next = nullptr;
    if (!block.ready.empty()) {
      next = block.ready.front();
      block.ready.pop_front();
    } else if (idle_fibers().empty()) {
      next = new Fiber(serve);
    } else {
      next = idle_fibers().back();
      idle_fibers().pop_back();
    }
    next->resume();
  }
  if (block.finished < block.threads && block.sleeping.empty())
    die("threads wait at a barrier that others never reach");
  return block.finished == block.threads;
}

}  // namespace

void run_grid(unsigned blocks, unsigned threads, bool is_cooperative, const std::function<void()>& kernel) {
  kernel_now = &kernel;
  std::deque<Block> waiting;
  for (unsigned index = blocks; index-- > 0;) {
    if (advance(waiting.emplace_back(Block{index, threads}))) waiting.pop_back();
    if (!is_cooperative && !waiting.empty())
      die("a block waits for another, but the launch is not cooperative");
  }
  constexpr int most_rounds = 1000000;
  for (int round = 0, left = static_cast<int>(waiting.size()); left > 0; ++round) {
    if (round == most_rounds) die("blocks wait for one that never comes");
    for (Block& block : waiting) left -= block.finished < threads && advance(block) ? 1 : 0;
  }
}

}  // namespace emulator

using emulator::block_now;
using emulator::warp_size;

void __syncthreads() { emulator::wait_in(block_now->at_barrier, block_now->threads); }

void __syncwarp(unsigned mask) {
  if ((mask >> threadIdx.x % warp_size & 1) == 0) emulator::die("a lane is not in its own mask");
  emulator::wait_in(block_now->at_warp_barrier[{threadIdx.x / warp_size, mask}], std::popcount(mask));
}

unsigned __shfl_sync(unsigned mask, unsigned word, int from_lane) {
  if ((mask >> from_lane & 1) == 0) emulator::die("a shuffle reads a lane outside its mask");
  block_now->shuffled.resize(block_now->threads);
  block_now->shuffle_count.resize(block_now->threads);
  const unsigned place = block_now->shuffle_count[threadIdx.x]++ % 2;
  block_now->shuffled[threadIdx.x][place] = word;
  __syncwarp(mask);
  return block_now->shuffled[threadIdx.x / warp_size * warp_size + from_lane][place];
}

void __nanosleep(unsigned /*nanoseconds*/) { emulator::wait_in(block_now->sleeping, 0); }
