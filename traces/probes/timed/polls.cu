// What a poll costs while other SMs poll or write the same line, and how soon a write is seen.
#include "probe.h"

constexpr int TRIPS = 256;

// Two blocks pass a count to and fro, while `crowd` others poll words `apart` from it.
__global__ void to_and_fro(volatile int* words, unsigned* out, int partner, int crowd, int apart) {
  bool plays = blockIdx.x == 0 || blockIdx.x == partner;
  if (!plays) {
    while (blockIdx.x <= crowd && words[apart] < (apart ? 1 : 2 * TRIPS)) {}
    return;
  }
  int polls = 0;
  unsigned from = 0;
  for (int count = blockIdx.x != 0; count < 2 * TRIPS; count += 2) {
    do polls++; while (words[0] != count);
    words[0] = count + 1;
    if (count < 2) from = cycle(), polls = 0;
  }
  if (blockIdx.x == 0) out[0] = cycle() - from, out[1] = polls;
  if (blockIdx.x == 0 && apart) words[apart] = 1;
}

// Every block polls one line, or its own, and the first block keeps writing if `written`.
__global__ void polled(volatile int* words, unsigned* out, int apart, bool written) {
  volatile int* at = words + blockIdx.x * apart + threadIdx.x % 32;
  at += *at;
  unsigned from = cycle();
  for (int trip = 0; trip < TRIPS; trip++) {
    if (written && blockIdx.x % 16 == 0) at[0] = 0;
    at += *at;
  }
  out[blockIdx.x] = cycle() - from + (at == nullptr);
}

int main(int argc, char** argv) {
  start(argc, argv);
  int* words = zeros<int>(1 << 22);
  unsigned* out = zeros<unsigned>(1 << 14);
  if (table("hand-offs", "crowd,crowd_apart_words,cycles_per_hand_off,polls_per_hand_off,least_cycles,most_cycles")) {
    for (int crowd : {0, 32, 131, 1055}) {
      for (int apart : {0, 8, 1024}) {
        double cycles = 0, polls = 0, least = 1e9, most = 0;
        for (int run = 0; run < 64; run++) {
          int* line = words + run % 8 * 5 * 1024;
          cudaMemset(line, 0, 8192);
          to_and_fro<<<8 * sms(), 1>>>(line, out, 1 + run / 8 * 15, crowd, apart);
          std::vector<unsigned> found = fetch(out, 2);
          double each = found[0] / (2.0 * (TRIPS - 1));
          cycles += each / 64, polls += found[1] / 64.0 / (TRIPS - 1);
          least = std::min(least, each), most = std::max(most, each);
        }
        printf("%d,%d,%.0f,%.2f,%.0f,%.0f\n", crowd, apart, cycles, polls, least, most);
      }
    }
  }
  if (table("polls", "blocks,apart_words,written,cycles_per_poll,least_cycles,most_cycles")) {
    for (int blocks : {16, 132, 528, 1056}) {
      for (int apart : {0, 1, 1056}) {
        for (bool written : {false, true}) {
          microseconds([&] { polled<<<blocks, 32>>>(words, out, apart, written); });
          std::vector<unsigned> found = fetch(out, blocks);
          double sum = 0;
          for (unsigned cycles : found) sum += cycles;
          auto [least, most] = std::minmax_element(found.begin(), found.end());
          printf("%d,%d,%d,%.0f,%u,%u\n", blocks, apart, written, sum / blocks / TRIPS, *least / TRIPS, *most / TRIPS);
        }
      }
    }
  }
}
