// ferry/proxy.h on the host.
#include "core/proxy.h"
#include "core/device.h"
#include "core/report.h"

EXPORT enum ferry_status ferry_open_service(const struct ferry_server *server, int *service,
                                            int device) {
  if (!server || !server->serve || !service)
    return FERRY_NULL_POINTER;
  if (!device_at(device))
    return FERRY_BAD_DEVICE;
  *service = proxy_open_service(device_for(device), *server);
  return FERRY_SUCCESS;
}

EXPORT enum ferry_status ferry_close_service(int service, int device) {
  if (!device_at(device))
    return FERRY_BAD_DEVICE;
  return proxy_close_service(device_at(device), service) ? FERRY_SUCCESS : FERRY_BAD_ARGUMENT;
}

// Clang compiles every region for the host too.
#define FOR_KERNELS(type, name, ...)                                                               \
  EXPORT type name(__VA_ARGS__) { fatal("%s is for kernels, but was called on the host", #name); }

FOR_KERNELS(void, ferry_post, int service, const uint64_t payload[FERRY_PAYLOAD_WORDS])
FOR_KERNELS(void, ferry_release_to_host, void)
FOR_KERNELS(void, ferry_await_served, void)
FOR_KERNELS(uint64_t, ferry_await_word, const uint64_t *word, uint64_t least)
