#include "running.h"
#include "findings.h"
#include "order.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(const struct launch_notes *) launches;

void running_add(const struct launch_notes *launch) {
  pthread_mutex_lock(&lock);
  PUSH(launches, launch);
  pthread_mutex_unlock(&lock);
}

void running_remove(const struct launch_notes *launch) {
  pthread_mutex_lock(&lock);
  FOR_EACH (entry, launches)
    if (*entry == launch)
      *entry = launches.at[--launches.count];
  pthread_mutex_unlock(&lock);
}

static struct clash clash_with(union record record, struct range word, bool has_written) {
  if (record.is_atomic || !(record.bytes & byte_mask(word.begin, range_size(word))))
    return (struct clash){0};
  struct owner owner = order_owner(record.time);
  FOR_EACH (launch, launches)
    if (owner.launch_start == (*launch)->start && !order_is_exhausted())
      return (struct clash){(*launch)->position, record,
                            thread_text(*launch, record.thread, owner.number), has_written, word};
  return (struct clash){0};
}

struct clash running_find_clash(struct range range, bool writes) {
  struct clash clash = {0};
  pthread_mutex_lock(&lock);
  FOR_EACH_PART (word, range, WORD_BYTES) {
    if (!launches.count || clash.position)
      break;
    struct tile *tile = tile_of(word.begin);
    clash = clash_with(peek_record(record_at(tile->writes, word.begin)), word, true);
    if (writes && !clash.position)
      clash = clash_with(peek_record(record_at(tile->reads, word.begin)), word, false);
  }
  pthread_mutex_unlock(&lock);
  return clash;
}
