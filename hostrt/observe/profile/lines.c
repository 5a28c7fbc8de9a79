#include "lines.h"
#include "core/describe.h"
#include "trace.h"

#include <search.h>
#include <string.h>

// Without -g, a construct's further transfers count as one variable. A mapper can make millions.
enum { MOST_NAMELESS = 32 };

// A device is too empty to hide the latency of its memory with less than this part of the teams
// that it can hold.
enum { FEW_TEAMS_FRACTION = 4 };

line_list lines;

// --- Finding a line ---

// One call in the program's code. Inlining and templates give a line several.
struct site {
  const void *key[4];
  struct line *line;
};

static void *sites;

static int compare_sites(const void *a, const void *b) {
  const struct site *first = a, *second = b;
  for (size_t i = 0; i < COUNT_OF(first->key); i++)
    if (first->key[i] != second->key[i])
      return (uintptr_t)first->key[i] < (uintptr_t)second->key[i] ? -1 : 1;
  return 0;
}

static struct line *line_named(const char *text, enum operation_kind kind) {
  FOR_EACH (line, lines)
    if (strcmp((*line)->text, text) == 0)
      return *line;
  struct line *line = NEW(struct line);
  *line = (struct line){allocated(strdup(text)), json_text(text), .kind = kind};
  PUSH(lines, line);
  return line;
}

struct line *line_of(const struct operation *operation) {
  const struct activity *source = &operation->source;
  struct site sought = {
      .key = {source->caller, source->location, source->kernel, source->construct}};
  struct site **found = (struct site **)tfind(&sought, &sites, compare_sites);
  if (found)
    return (*found)->line;
  sought.line = line_named(operation_text(operation).text, operation->kind);
  allocated(tsearch(memcpy(NEW(struct site), &sought, sizeof sought), &sites, compare_sites));
  return sought.line;
}

void lines_forget_addresses(void) {
  tdestroy(sites, free);
  sites = NULL;
  FOR_EACH (line, lines)
    FOR_EACH (variable, (*line)->variables)
      variable->key = variable->key > MOST_NAMELESS + 1 ? UINTPTR_MAX : variable->key;
}

// --- Variables ---

static uintptr_t key_of(const struct transfer *transfer, size_t place) {
  if (!transfer->item)
    return MOST_NAMELESS + 1;
  return transfer->item->name ? (uintptr_t)transfer->item->name : MIN(place, MOST_NAMELESS);
}

struct variable *variable_of(struct line *line, const struct transfer *transfer, size_t place) {
  uintptr_t key = key_of(transfer, place);
  enum direction direction = direction_of(transfer);
  size_t count = line->variables.count;
  for (size_t step = 0, i = line->next_variable; step < count; step++, i++) {
    i = i < count ? i : 0;
    if (line->variables.at[i].key == key && line->variables.at[i].direction == direction) {
      line->next_variable = i;
      return &line->variables.at[i];
    }
  }
  struct item_text name = transfer_text(transfer);
  FOR_EACH (variable, line->variables) {
    if (variable->key == UINTPTR_MAX && variable->direction == direction &&
        strcmp(variable->text, name.text) == 0) {
      variable->key = key;
      return variable;
    }
  }
  PUSH(line->variables, (struct variable){key, direction, allocated(strdup(name.text)),
                                          .json = json_text(name.text)});
  return &line->variables.at[count];
}

// --- Kernels ---

static void widen(struct extremes *extremes, uint32_t value) {
  extremes->least = extremes->most ? MIN(extremes->least, value) : value;
  extremes->most = MAX(extremes->most, value);
}

static void add_flawed(struct flaw *flaw, const struct launch_shape *shape, uint64_t ns) {
  flaw->launches++;
  flaw->ns += ns;
  if (ns >= flaw->longest_ns) {
    flaw->longest_ns = ns;
    flaw->shape = *shape;
  }
}

void line_add_run(struct line *line, const struct kernel_run *run) {
  const struct launch_shape *shape = &run->shape;
  uint64_t ns = run->end_ns - run->begin_ns;
  line->launches++;
  line->kernel_ns += ns;
  widen(&line->teams, shape->grid.teams);
  widen(&line->threads, shape->thread_limit ?: shape->grid.threads);
  line->registers = MAX(line->registers, shape->registers);
  line->mode = shape->mode;
  if (shape->mode == FERRY_MODE_GENERIC)
    add_flawed(&line->generic, shape, ns);
  if (shape->grid.teams <
      MAX(shape->resident_teams / FEW_TEAMS_FRACTION, run->operation.device->info.processors / 2))
    add_flawed(&line->few_teams, shape, ns);
}
