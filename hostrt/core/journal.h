// A construct that is observed has a journal. It notes what the construct decides under the table's
// lock, and tells the observers after it.
#ifndef FERRY_JOURNAL_H
#define FERRY_JOURNAL_H

#include "construct.h"
#include "event.h"
#include "geometry.h"
#include "stopwatch.h"

// Calls journal_<step> if the construct has a journal.
#define JOURNAL(step, construct, ...)                                                              \
  (__builtin_expect((construct)->journal != NULL, false)                                           \
       ? journal_##step(construct, ##__VA_ARGS__)                                                  \
       : (void)0)

struct journal *journal_create(enum operation_kind kind, struct device *device);

// Begins the operation. NULL if nobody listens.
static inline struct journal *journal_open(enum operation_kind kind, struct device *device) {
  return is_observed() ? journal_create(kind, device) : NULL;
}
void journal_close(struct construct *construct);

// The item as it stands. Its mapping must be pinned.
struct list_item describe_item(const struct item *item);

// These three only note.
void journal_item(struct construct *construct, const struct item *item);
void journal_items(struct construct *construct);
// `item` is NULL for an attached pointer. A strided item moves only its rows.
void journal_copy(struct construct *construct, const struct item *item, enum direction direction,
                  void *host, void *device, size_t size);

// Around the copies that end a pass. The second waits for them.
void journal_before_copies(struct construct *construct);
void journal_after_copies(struct construct *construct);

// In place of a pass. A visit's end has told all unless items are left to unmap.
void journal_visit(struct construct *construct);
void journal_visit_ended(struct construct *construct);

// `parameters` and `values` start with the runtime's own. `results` are passed by value. The
// `word` learns whether the kernel is to time itself.
void journal_before_launch(struct construct *construct, const struct kernel *kernel,
                           const struct kernel_arguments *clauses, const struct geometry *geometry,
                           struct item **parameters, void **values, size_t count, uint64_t results,
                           union ferry_launch *word);
void journal_after_launch(struct construct *construct);
void journal_kernel_ended(struct construct *construct);
// In place of all that would follow the launch. The caller stops the lap.
void journal_close_ahead(struct construct *construct, struct started_lap *lap);

#endif
