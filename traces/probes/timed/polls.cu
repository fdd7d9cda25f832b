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

// The first blocks write their own words, `apart` from one another, and pause after each write.
// The others poll the line of one of them until one has done.
__global__ void polled(volatile int* words, unsigned* out, int writers, int apart, int lanes, int pause_cycles) {
  volatile int* at = words + blockIdx.x % writers * apart;
  unsigned from = cycle(), trips = 0;
  if (blockIdx.x < writers) {
    for (; trips < TRIPS; trips++) {
      if (threadIdx.x < lanes) at[threadIdx.x] = trips + 1;
      pause(pause_cycles);
    }
    __threadfence();
  } else {
    for (at -= (at - words) % 32; __all_sync(~0u, at[threadIdx.x] < TRIPS);) trips++;
  }
  out[blockIdx.x] = (cycle() - from) / (trips + (blockIdx.x >= writers));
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
  if (table("polls", "writers,apart_words,lanes,pause_cycles,readers,cycles_per_write,cycles_per_poll,least_per_poll,most_per_poll")) {
    for (int writers : {1, 4, 16, 32, 128}) {
      for (auto [apart, lanes] : {std::pair{1, 1}, {8, 1}, {8, 8}, {32, 1}, {32, 32}, {1056, 1}}) {
        for (int pause_cycles : {0, 600}) {
          for (int readers : {0, 1, 16, 128, 512}) {
            double means[2] = {}, least = 1e9, most = 0;
            for (int run = 0; run < 4; run++) {
              int* line = words + run * 5 * 1024;
              cudaMemset(line, 0, 1 << 20);
              polled<<<writers + readers, 32>>>(line, out, writers, apart, lanes, pause_cycles);
              std::vector<unsigned> found = fetch(out, writers + readers);
              for (int block = 0; block < writers + readers; block++) {
                bool reads = block >= writers;
                means[reads] += found[block] / 4.0 / (reads ? readers : writers);
                if (reads) least = std::min<double>(least, found[block]), most = std::max<double>(most, found[block]);
              }
            }
            printf("%d,%d,%d,%d,%d,%.0f,%.0f,%.0f,%.0f\n", writers, apart, lanes, pause_cycles, readers, means[0], means[1], std::min(least, most), most);
          }
        }
      }
    }
  }
}
