// What happens when the library is loaded and unloaded.
#include "core/device.h"
#include "core/ending.h"
#include "core/event.h"
#include "observe/observers.h"

#include <omp.h>

__attribute__((constructor)) static void start_devices(void) { start_drivers(false); }

__attribute__((constructor)) static void start_observers(void) { observers_start(); }

// This comes after the destructors of all that use this library, and before those of libomp and of
// the driver.
__attribute__((destructor)) static void end(void) {
  NOTIFY(program_ending);
  note_ending();
}

// libomp reads only the plain form of a variable, which on the host outranks the _ALL form.
__attribute__((constructor)) static void give_host_the_all_forms(void) {
  struct settings all = settings_for_all();
  if (settings()->num_teams == UNSET && all.num_teams != UNSET)
    omp_set_num_teams((int)all.num_teams);
  if (settings()->teams_thread_limit == UNSET && all.teams_thread_limit != UNSET)
    omp_set_teams_thread_limit((int)all.teams_thread_limit);
}
