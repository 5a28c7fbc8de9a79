#include "summary.h"
#include "core/describe.h"
#include "lines.h"

#include <inttypes.h>

// A shorter kernel takes about as long as its launch, whatever is done to it. One with less time in
// all, or with less than this fraction of all kernels', is not worth the user's.
enum { SHORTEST_FLAWED_NS = 20 * 1000, LEAST_FLAWED_NS = 250 * 1000, FLAWED_FRACTION = 50 };

// What a copy must be found unchanged in, of the times that it was compared.
enum { FEWEST_UNCHANGED = 2, UNCHANGED_PERCENT = 75 };

// --- Cells ---

static const struct size_text nothing = {"-"};

static struct size_text time_text(uint64_t ns) {
  static const char *const units[] = {"us", "ms", "s"};
  double value = (double)ns / 1000;
  size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
    value /= 1000;
  struct size_text result;
  snprintf(result.text, sizeof result.text, "%.*f %s", (value < 99.95) + (value < 9.995), value,
           units[unit]);
  return result;
}

static struct size_text bytes_cell(uint64_t bytes) { return bytes ? size_text(bytes) : nothing; }

static struct size_text rate_cell(uint64_t bytes, uint64_t ns) {
  struct size_text result = nothing;
  double rate = ns ? (double)bytes / (double)ns : 0;
  if (ns)
    snprintf(result.text, sizeof result.text, "%.*f", rate < 1 ? 3 : 1, rate);
  return result;
}

static struct size_text range_cell(struct extremes range) {
  struct size_text result = nothing;
  if (range.most)
    snprintf(result.text, sizeof result.text, range.least == range.most ? "%u" : "%u-%u",
             range.least, range.most);
  return result;
}

// --- The table ---

// The host does not wait for a region that is launched ahead.
static uint64_t weight(const struct line *line) { return MAX(line->host_ns, line->kernel_ns); }

static int compare_lines(const void *a, const void *b) {
  uint64_t first = weight(*(struct line *const *)a), second = weight(*(struct line *const *)b);
  return (first < second) - (first > second);
}

static void sort_lines(void) {
  if (lines.count)
    qsort((void *)lines.at, lines.count, sizeof *lines.at, compare_lines);
}

#define ROW "%8s %9s %9s %11s %11s %7s %9s %7s %4s %-12s %s\n"

static void print_row(FILE *out, const struct line *line) {
  char calls[24];
  snprintf(calls, sizeof calls, "%" PRIu64, line->calls);
  fprintf(out, ROW, calls, time_text(line->host_ns).text,
          (line->launches ? time_text(line->kernel_ns) : nothing).text,
          bytes_cell(line->bytes[HOST_TO_DEVICE] + line->bytes[DEVICE_TO_DEVICE]).text,
          bytes_cell(line->bytes[DEVICE_TO_HOST]).text,
          rate_cell(line->bus_bytes, line->bus_ns).text, range_cell(line->teams).text,
          range_cell(line->threads).text,
          range_cell((struct extremes){line->registers, line->registers}).text,
          line->teams.most ? mode_text(line->mode) : nothing.text, line->text);
}

void print_table(FILE *out) {
  sort_lines();
  fprintf(out, ROW, "calls", "time", "kernel", "to device", "to host", "GB/s", "teams", "threads",
          "regs", "mode", "where");
  struct line total = {.text = "in all"};
  FOR_EACH (each, lines) {
    const struct line *line = *each;
    print_row(out, line);
    total.calls += line->calls;
    total.host_ns += line->host_ns;
    total.launches += line->launches;
    total.kernel_ns += line->kernel_ns;
    total.bus_bytes += line->bus_bytes;
    total.bus_ns += line->bus_ns;
    for (size_t i = 0; i < COUNT_OF(total.bytes); i++)
      total.bytes[i] += line->bytes[i];
  }
  print_row(out, &total);
}

// --- Waste ---

static const char *copy_advice(const struct line *line, enum direction direction) {
  if (line->kind == OPERATION_UPDATE || line->kind == OPERATION_ROUTINE)
    return "Copy it only when it has changed";
  return direction == HOST_TO_DEVICE
             ? "Keep it on the device, with `target data` around the loop"
             : "If the device only reads it, map it `to`; otherwise keep it there, with `target "
               "data` around the loop";
}

static void print_repeat(FILE *out, const struct line *line, const struct variable *variable) {
  if (variable->unchanged < FEWEST_UNCHANGED ||
      100 * variable->unchanged < UNCHANGED_PERCENT * variable->compared)
    return;
  fprintf(out,
          "ferry: waste: %s: %s was copied %s %" PRIu64
          " times (%s%s%s), and was unchanged in %" PRIu64 " of the %" PRIu64
          " copies compared. %s.\n",
          line->text, variable->text, direction_text(variable->direction), variable->copies,
          size_text(variable->bytes).text, variable->ns ? ", " : "",
          variable->ns ? time_text(variable->ns).text : "", variable->unchanged, variable->compared,
          copy_advice(line, variable->direction));
}

static bool matters(const struct flaw *flaw, uint64_t all_kernels_ns) {
  return flaw->launches && flaw->ns / flaw->launches >= SHORTEST_FLAWED_NS &&
         flaw->ns >= MAX(LEAST_FLAWED_NS, all_kernels_ns / FLAWED_FRACTION);
}

static void print_generic(FILE *out, const struct line *line) {
  fprintf(out,
          "ferry: waste: %s: the kernel ran in generic mode (%s), where one thread of each team "
          "runs the code outside `parallel` while the others wait. Build with -O2, and combine "
          "`teams` with `parallel`; -Rpass-analysis=openmp-opt names what is in the way.\n",
          line->text, time_text(line->generic.ns).text);
}

static void print_few_teams(FILE *out, const struct line *line) {
  const struct launch_shape *shape = &line->few_teams.shape;
  fprintf(out, "ferry: waste: %s: the kernel had %u team%s (%s), and the device holds %u at once. ",
          line->text, shape->grid.teams, shape->grid.teams == 1 ? "" : "s",
          time_text(line->few_teams.ns).text, shape->resident_teams);
  // Clang asks for one team for `target parallel`.
  if (shape->num_teams == NO_TEAMS_CONSTRUCT || shape->num_teams == 1)
    fputs("Share the work among teams, with `teams distribute`.\n", out);
  else if (shape->num_teams > 0)
    fputs("Raise `num_teams`, or leave it out.\n", out);
  else if (shape->trip_count &&
           shape->trip_count <= (uint64_t)shape->grid.teams * shape->grid.threads)
    fprintf(out, "Its loop has only %" PRIu64 " iterations; `collapse` it with an inner one.\n",
            shape->trip_count);
  else
    fputs("See whether OMP_NUM_TEAMS or omp_set_num_teams holds it back.\n", out);
}

void print_waste(FILE *out) {
  sort_lines();
  uint64_t all_kernels_ns = 0;
  FOR_EACH (line, lines)
    all_kernels_ns += (*line)->kernel_ns;
  FOR_EACH (each, lines) {
    const struct line *line = *each;
    FOR_EACH (variable, line->variables)
      print_repeat(out, line, variable);
    if (matters(&line->generic, all_kernels_ns))
      print_generic(out, line);
    if (matters(&line->few_teams, all_kernels_ns))
      print_few_teams(out, line);
  }
}
