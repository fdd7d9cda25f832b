// The socket to warpsweep. A frame is a kind, a length and its fields, in 64-bit words.
#include "recorder.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { WORD_BYTES = 8, HEADER_BYTES = 2 * WORD_BYTES };

struct buffer {
  char *data;
  size_t bytes;
  size_t capacity;
};

static atomic_int peer = -1;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static struct buffer outgoing;
static struct buffer incoming;

void *allocated(void *memory) {
  if (memory == NULL) {
    (void)fputs("warpsweep: the recorder is out of memory\n", stderr);
    abort();
  }
  return memory;
}

static void *extend(struct buffer *buffer, size_t bytes) {
  if (buffer->bytes + bytes > buffer->capacity) {
    buffer->capacity = 2 * (buffer->bytes + bytes);
    buffer->data = allocated(realloc(buffer->data, buffer->capacity));
  }
  buffer->bytes += bytes;
  return memset(buffer->data + buffer->bytes - bytes, 0, bytes);
}

// The program goes on unrecorded.
static void link_close(void) {
  int old = atomic_exchange(&peer, -1);
  if (old >= 0) {
    close(old);
  }
}

bool link_open(void) {
  const char *path = getenv("WARPSWEEP_RECORDER");
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (path == NULL || strlen(path) >= sizeof address.sun_path) {
    return false;
  }
  memcpy(address.sun_path, path, strlen(path));
  int opened = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  peer = opened;
  if (opened < 0 || connect(opened, (struct sockaddr *)&address, sizeof address) != 0) {
    link_close();
  }
  pthread_atfork(NULL, NULL, link_close);
  return link_is_open();
}

bool link_is_open(void) { return peer >= 0; }

void take_turn(void) { pthread_mutex_lock(&turn); }

void end_turn(void) { pthread_mutex_unlock(&turn); }

static void transfer(char *data, size_t bytes, bool sending) {
  while (bytes > 0 && link_is_open()) {
    ssize_t moved = sending ? send(peer, data, bytes, MSG_NOSIGNAL) : recv(peer, data, bytes, 0);
    if (moved > 0) {
      data += moved;
      bytes -= (size_t)moved;
    } else if (moved == 0 || errno != EINTR) {
      link_close();
    }
  }
}

void begin_frame(enum frame kind) {
  outgoing.bytes = 0;
  put_number(kind);
  put_number(0);
}

void put_number(uint64_t value) { memcpy(extend(&outgoing, WORD_BYTES), &value, WORD_BYTES); }

void *put_space(size_t bytes) {
  put_number(bytes);
  return extend(&outgoing, bytes);
}

void put_bytes(const void *data, size_t bytes) { memcpy(put_space(bytes), data, bytes); }

void put_text(const char *text) { put_bytes(text, strlen(text)); }

void send_frame(void) {
  uint64_t length = outgoing.bytes - HEADER_BYTES;
  memcpy(outgoing.data + WORD_BYTES, &length, WORD_BYTES);
  transfer(outgoing.data, outgoing.bytes, true);
}

enum frame receive_frame(const uint64_t **fields) {
  uint64_t header[2] = {FRAME_GO_ON, 0};
  transfer((char *)header, HEADER_BYTES, false);
  size_t bytes = link_is_open() ? header[1] : 0;
  // The zeros after the fields end a text.
  incoming.bytes = 0;
  *fields = extend(&incoming, bytes + WORD_BYTES);
  transfer(incoming.data, bytes, false);
  return link_is_open() ? (enum frame)header[0] : FRAME_GO_ON;
}
