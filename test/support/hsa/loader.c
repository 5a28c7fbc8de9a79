// Executables. The native code object decides what loads, which symbols there are, and what a
// kernel needs. The bitcode beside it is what runs.
#include "double.h"

#include <dlfcn.h>
#include <elf.h>
#include <pthread.h>

struct reader {
  struct bytes bytes;
  size_t users;
};

struct symbol {
  const char *name;
  uint64_t handle, size;
  struct allocation *variable;
  uint64_t kernel_object;
};

struct executable {
  struct reader *reader;
  struct agent *gpu;
  backend_module *simulated;
  bool is_frozen;
  VECTOR(struct symbol *) symbols;
};

static const struct backend *simulator;
static backend_context *simulated_device;
__typeof__(ferry_sim_dispatch) *simulate;

static void start_simulator(void) {
  void *library = dlopen(SIM_LIBRARY, RTLD_NOW);
  RULE(library, "%s", dlerror());
  simulator = dlsym(library, SIM_BACKEND_SYMBOL);
  simulate = dlsym(library, "ferry_sim_dispatch");
  int count;
  RULE(!simulator->discover(settings(), &count).code && !simulator->open(0, &simulated_device).code,
       "the simulator does not start");
}

hsa_status_t hsa_code_object_reader_create_from_memory(const void *bytes, size_t size,
                                                       hsa_code_object_reader_t *handle) {
  ENTER;
  RULE(bytes && size, "no code object");
  struct reader *reader = NEW(struct reader);
  reader->bytes = (struct bytes){bytes, size};
  handle->handle = new_handle(READER, reader);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t handle) {
  ENTER;
  struct reader *reader = OBJECT(handle, READER);
  RULE(!reader->users, "an executable outlives its reader");
  retire_handle(handle.handle);
  free(reader);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t profile,
                                       hsa_default_float_rounding_mode_t rounding,
                                       const char *options, hsa_executable_t *handle) {
  ENTER;
  RULE(profile == HSA_PROFILE_BASE, "the GPUs have the base profile");
  RULE(rounding == HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR, "the GPUs round to the nearest");
  handle->handle = new_handle(EXECUTABLE, NEW(struct executable));
  return HSA_STATUS_SUCCESS;
}

// --- The code object ---

// Two bits say that a feature is unsupported, either, off or on.
static bool suits_feature(uint32_t bits, const char *off, const char *on) {
  return bits < 2 || strstr(gpu_target(), bits == 2 ? off : on);
}

// By the header's flags, where the back end goes by the notes.
static bool suits_gpu(const Elf64_Ehdr *header) {
  static const char *const processors[256] = {
      [0x30] = "gfx908", [0x3f] = "gfx90a", [0x41] = "gfx1100", [0x4c] = "gfx942"};
  const char *processor = processors[header->e_flags & 0xff];
  return processor && strncmp(gpu_target(), processor, strlen(processor)) == 0 &&
         suits_feature(header->e_flags >> 8 & 3, "xnack-", "xnack+") &&
         suits_feature(header->e_flags >> 10 & 3, "sramecc-", "sramecc+");
}

static const Elf64_Shdr *section_at(const char *file, size_t index) {
  return (const Elf64_Shdr *)(file + ((const Elf64_Ehdr *)file)->e_shoff) + index;
}

#define FOR_EACH_RECORD(type, record, file, section)                                               \
  for (const type *record = (const type *)((file) + (section)->sh_offset);                         \
       (const char *)record < (file) + (section)->sh_offset + (section)->sh_size; record++)

// ROCr applies ABS32_LO, ABS32_HI, ABS64, ABS32 and RELATIVE64.
static void check_relocations(const char *file, const Elf64_Shdr *section) {
  FOR_EACH_RECORD (Elf64_Rela, relocation, file, section) {
    uint32_t type = ELF64_R_TYPE(relocation->r_info);
    RULE((type >= 1 && type <= 3) || type == 6 || type == 13, "a relocation of type %u", type);
  }
}

// The simulator makes these two kernels itself, under nvptx's names.
static const char *simulated_name(const char *name) {
  return strcmp(name, "amdgcn.device.init") == 0   ? "nvptx$device$init"
         : strcmp(name, "amdgcn.device.fini") == 0 ? "nvptx$device$fini"
                                                   : name;
}

static uint64_t new_kernel(struct executable *executable, const struct image *image,
                           const char *symbol, const char *descriptor) {
  struct kernel *kernel = NEW(struct kernel);
  *kernel = (struct kernel){allocated(strndup(symbol, strlen(symbol) - strlen(".kd"))), executable,
                            .gpu = executable->gpu};
  memcpy(&kernel->descriptor, descriptor, sizeof kernel->descriptor);
  struct kernel_info info;
  struct status status = read_kernel_metadata(image->notes, kernel->name, &kernel->metadata);
  if (status.code == STATUS_OK)
    status = simulator->find_kernel(simulated_device, executable->simulated,
                                    simulated_name(kernel->name), &info);
  RULE(status.code == STATUS_OK, "%s", status.text);
  RULE(kernel->metadata.max_threads == 1 ||
           info.warp_size == (kernel->descriptor.is_wave32 ? 32 : 64),
       "the simulator has other waves");
  kernel->simulated = info.handle;
  return new_handle(KERNEL_OBJECT, kernel);
}

static void add_symbols(struct executable *executable, const struct image *image,
                        const Elf64_Shdr *table) {
  const char *file = image->bytes.data, *names = file + section_at(file, table->sh_link)->sh_offset;
  FOR_EACH_RECORD (Elf64_Sym, record, file, table) {
    const char *name = names + record->st_name;
    RULE(!*name || record->st_shndx != SHN_UNDEF, "%s is not defined", name);
    if (ELF64_ST_TYPE(record->st_info) != STT_OBJECT || ELF64_ST_BIND(record->st_info) == STB_LOCAL)
      continue;
    struct symbol *symbol = NEW(struct symbol);
    *symbol = (struct symbol){name, new_handle(SYMBOL, symbol), .size = record->st_size};
    PUSH(executable->symbols, symbol);
    const Elf64_Shdr *home = section_at(file, record->st_shndx);
    if (strcmp(strrchr(name, '.') ?: "", ".kd") == 0)
      symbol->kernel_object = new_kernel(executable, image, name,
                                         file + home->sh_offset + record->st_value - home->sh_addr);
  }
}

static hsa_status_t take_code_object(struct executable *executable, struct agent *gpu,
                                     struct reader *reader) {
  enum { AMDGPU_HSA = 64, ABI_OF_V5 = 3, ABI_OF_V6 = 4 };
  RULE(!executable->is_frozen && !executable->reader, "the executable is frozen, or has its code");
  RULE(is_gpu(gpu), "the agent is no GPU");
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)reader->bytes.data;
  if (reader->bytes.size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
      header->e_machine != EM_AMDGPU || header->e_type != ET_DYN ||
      header->e_ident[EI_OSABI] != AMDGPU_HSA ||
      header->e_ident[EI_ABIVERSION] > (has_option("rocm-6.0") ? ABI_OF_V5 : ABI_OF_V6))
    return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  RULE(suits_gpu(header), "the code object's target ID does not match %s", gpu_target());
  executable->reader = reader;
  executable->gpu = gpu;
  reader->users++;
  return HSA_STATUS_SUCCESS;
}

// The simulator calls the dynamic loader, whose lock a caller of the double may hold.
static void compile(struct executable *executable, struct image *image) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  unlock();
  pthread_once(&once, start_simulator);
  struct status status = image_parse(executable->reader->bytes, image);
  if (status.code == STATUS_OK)
    status = simulator->load(simulated_device, image, &executable->simulated);
  RULE(status.code == STATUS_OK, "%s", status.text);
  lock();
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t handle, hsa_agent_t agent,
                                                   hsa_code_object_reader_t reader,
                                                   const char *options,
                                                   hsa_loaded_code_object_t *loaded) {
  ENTER;
  struct executable *executable = OBJECT(handle, EXECUTABLE);
  hsa_status_t status = take_code_object(executable, OBJECT(agent, AGENT), OBJECT(reader, READER));
  if (status != HSA_STATUS_SUCCESS)
    return status;
  struct image image;
  compile(executable, &image);
  const char *file = image.bytes.data;
  for (size_t i = 0; i < ((const Elf64_Ehdr *)file)->e_shnum; i++) {
    const Elf64_Shdr *section = section_at(file, i);
    if (section->sh_type == SHT_RELA)
      check_relocations(file, section);
    if (section->sh_type == SHT_DYNSYM)
      add_symbols(executable, &image, section);
  }
  trace("code object of version %u", image.code_object_version);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_freeze(hsa_executable_t handle, const char *options) {
  ENTER;
  struct executable *executable = OBJECT(handle, EXECUTABLE);
  RULE(!executable->is_frozen, "the executable is frozen already");
  executable->is_frozen = true;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_destroy(hsa_executable_t handle) {
  ENTER;
  struct executable *executable = OBJECT(handle, EXECUTABLE);
  RULE(!any_work(runs_in, executable), "one of its kernels has not completed");
  retire_handle(handle.handle);
  FOR_EACH (symbol, executable->symbols) {
    retire_handle((*symbol)->handle);
    if ((*symbol)->kernel_object)
      retire_handle((*symbol)->kernel_object);
    if ((*symbol)->variable)
      remove_allocation((*symbol)->variable, __func__);
    free(*symbol);
  }
  if (executable->reader) {
    executable->reader->users--;
    simulator->unload(simulated_device, executable->simulated);
  }
  free((void *)executable->symbols.at);
  free(executable);
  return HSA_STATUS_SUCCESS;
}

// --- Symbols ---

static void place_variable(const struct executable *executable, struct symbol *symbol) {
  void *address;
  size_t size;
  struct status status = simulator->find_variable(simulated_device, executable->simulated,
                                                  symbol->name, &address, &size);
  RULE(status.code == STATUS_OK, "%s", status.text);
  symbol->variable = add_variable(executable->gpu, address, MAX(symbol->size, 1));
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t handle, const char *name,
                                               const hsa_agent_t *agent,
                                               hsa_executable_symbol_t *found) {
  ENTER;
  const struct executable *executable = OBJECT(handle, EXECUTABLE);
  RULE(executable->is_frozen, "a symbol has no address until its executable is frozen");
  RULE(agent && OBJECT(*agent, AGENT) == executable->gpu, "the symbols are those of one agent");
  FOR_EACH (symbol, executable->symbols) {
    if (strcmp((*symbol)->name, name) != 0)
      continue;
    if (!(*symbol)->kernel_object && !(*symbol)->variable)
      place_variable(executable, *symbol);
    found->handle = (*symbol)->handle;
    return HSA_STATUS_SUCCESS;
  }
  return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t handle,
                                            hsa_executable_symbol_info_t attribute, void *value) {
  ENTER;
  const struct symbol *symbol = OBJECT(handle, SYMBOL);
  if (attribute == HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT && symbol->kernel_object)
    *(uint64_t *)value = symbol->kernel_object;
  else if (attribute == HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS && symbol->variable)
    *(uint64_t *)value = symbol->variable->range.begin;
  else if (attribute == HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE && symbol->variable)
    *(uint32_t *)value = symbol->size;
  else
    violation(__func__, "%s has no attribute %d", symbol->name, attribute);
  return HSA_STATUS_SUCCESS;
}
