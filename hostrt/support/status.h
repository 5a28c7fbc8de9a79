// The outcome of an operation that can fail. Back ends return it; the core decides what it means
// for the program, and prints it once.
#ifndef FERRY_STATUS_H
#define FERRY_STATUS_H

enum status_code {
  STATUS_OK,
  STATUS_BUSY,
  STATUS_NO_MEMORY,
  STATUS_NOT_FOUND,
  STATUS_FAILED,
};

struct status {
  enum status_code code;
  const char *text; // valid until this thread's next failure
};

#define OK ((struct status){STATUS_OK, ""})

__attribute__((format(printf, 1, 2))) const char *failure_text(const char *format, ...);
#define fail(code, ...) ((struct status){code, failure_text(__VA_ARGS__)})

#define TRY(operation)                                                                             \
  do {                                                                                             \
    struct status tried = (operation);                                                             \
    if (tried.code != STATUS_OK)                                                                   \
      return tried;                                                                                \
  } while (0)

#endif
