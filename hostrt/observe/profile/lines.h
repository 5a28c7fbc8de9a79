// The totals of each source line. One thread at a time calls these. What they hold grows with the
// program's text, not with its run.
#ifndef FERRY_LINES_H
#define FERRY_LINES_H

#include "core/event.h"

// A list item's copies in one direction.
struct variable {
  uintptr_t key; // its name, or else its place among the construct's transfers
  enum direction direction;
  char *text, *json;
  uint64_t copies, bytes, ns;
  uint64_t compared, unchanged; // see repeats.h
};

struct extremes {
  uint32_t least, most;
};

// The launches that have something wrong with them.
struct flaw {
  uint64_t launches, ns;
  struct launch_shape shape; // of the longest
  uint64_t longest_ns;
};

struct line {
  char *text, *json; // "file.c:12: target"
  enum operation_kind kind;
  uint64_t calls, host_ns;
  uint64_t bytes[3];          // for each enum direction
  uint64_t bus_bytes, bus_ns; // of the copies that have a time of their own
  VECTOR(struct variable) variables;
  size_t next_variable; // a guess

  uint64_t launches, kernel_ns;
  struct extremes teams, threads;
  uint32_t registers;
  enum ferry_execution_mode mode;
  struct flaw generic, few_teams;
};

typedef VECTOR(struct line *) line_list;
extern line_list lines;

struct line *line_of(const struct operation *operation);
// Valid until the next call for this line. `place` counts the operation's transfers in that
// direction.
struct variable *variable_of(struct line *line, const struct transfer *transfer, size_t place);
void line_add_run(struct line *line, const struct kernel_run *run);

// An image is going, and another may come at its addresses.
void lines_forget_addresses(void);

#endif
