#include "sites.h"
#include "core/report.h"
#include "jit/values.h"
#include "uses.h"

#include <llvm-c/DebugInfo.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>

struct numbered_site {
  struct site site;
  uint32_t number;
};

struct named_value {
  LLVMValueRef value;
  LLVMMetadataRef variable;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *texts, *numbered_sites; // trees of tsearch
static VECTOR(struct site) sites;

static int compare_texts(const void *a, const void *b) { return strcmp(a, b); }

const char *intern(const char *format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  pthread_mutex_lock(&lock);
  const char **node = allocated(tsearch(text, &texts, compare_texts));
  const char *kept = *node = *node == text ? allocated(strdup(text)) : *node;
  pthread_mutex_unlock(&lock);
  return kept;
}

static int compare_sites(const void *a, const void *b) { return memcmp(a, b, sizeof(struct site)); }

static uint32_t number_of(struct site site) {
  pthread_mutex_lock(&lock);
  struct numbered_site **node = allocated(tsearch(&site, &numbered_sites, compare_sites));
  if (&(*node)->site == &site) {
    PUSH(sites, site);
    *node = NEW(struct numbered_site);
    **node = (struct numbered_site){site, sites.count};
  }
  uint32_t number = (*node)->number;
  pthread_mutex_unlock(&lock);
  return number;
}

struct site site_at(uint32_t number) {
  if (number == NO_SITE)
    return (struct site){0};
  pthread_mutex_lock(&lock);
  struct site site = sites.at[number - 1];
  pthread_mutex_unlock(&lock);
  return site;
}

static const char *later_line(const char *a, const char *b) {
  return strverscmp(a ?: "", b ?: "") < 0 ? b : a;
}

uint32_t later_site(uint32_t a, uint32_t b) {
  return later_line(site_at(a).position, site_at(b).position) == site_at(a).position ? a : b;
}

// --- Positions ---

// The user can change nothing in a system header, so the line that called into it stands for it.
static const char *line_text(LLVMMetadataRef scope, unsigned line) {
  LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
  unsigned length = 0, directory_length = 0;
  const char *name = file ? LLVMDIFileGetFilename(file, &length) : NULL;
  const char *directory = file ? LLVMDIFileGetDirectory(file, &directory_length) : NULL;
  if (!line || !length)
    return NULL;
  const char *path = *name == '/' || !directory_length
                         ? intern("%.*s", (int)length, name)
                         : intern("%.*s/%.*s", (int)directory_length, directory, (int)length, name);
  bool is_system = starts_with(path, "/usr/include/") || starts_with(path, "/usr/lib") ||
                   strstr(path, "/include/c++/") || strstr(path, "/lib/clang/");
  return is_system ? NULL : intern("%.*s:%u", (int)length, name, line);
}

static const char *own_line(LLVMValueRef instruction) {
  const char *position = NULL;
  for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(instruction);
       at && !position && LLVMDILocationGetLine(at); at = LLVMDILocationGetInlinedAt(at))
    position = line_text(LLVMDILocationGetScope(at), LLVMDILocationGetLine(at));
  return position;
}

// The latest line of what a value is used for, or is made from. A loop's body comes after its head.
static const char *related_line(LLVMValueRef value, bool goes_forward, int steps) {
  const char *latest = NULL;
  LLVMUseRef use = LLVMGetFirstUse(value);
  int operands = LLVMIsAStoreInst(value) ? 1 : LLVMGetNumOperands(value);
  for (int i = 0; steps && (goes_forward ? use != NULL : i < operands); i++) {
    LLVMValueRef other = goes_forward ? LLVMGetUser(use) : LLVMGetOperand(value, i);
    use = use ? LLVMGetNextUse(use) : NULL;
    if (LLVMIsAInstruction(other))
      latest = later_line(latest, (LLVMIsAPHINode(other) ? NULL : own_line(other))
                                      ?: related_line(other, goes_forward, steps - 1));
  }
  return latest;
}

// The optimiser takes the line and the type from a load that it moves out of a loop or a branch.
// Inlining then gives it the line of the call, and a branch that becomes a choice gives it its own.
static bool may_have_moved(const struct site_reader *reader, LLVMValueRef load) {
  unsigned tbaa = LLVMGetMDKindIDInContext(reader->context, "tbaa", strlen("tbaa"));
  struct place place = place_accessed(load);
  return (LLVMIsAArgument(place.base) || LLVMIsAGlobalVariable(place.base)) && !place.stride &&
         !LLVMGetMetadata(load, tbaa) && is_optimised(function_of(load));
}

void site_reader_advance(struct site_reader *reader, LLVMValueRef instruction) {
  enum { MOST_STEPS = 3 };
  bool is_load = LLVMIsALoadInst(instruction);
  reader->has_moved = is_load && may_have_moved(reader, instruction);
  if (!reader->has_lines)
    return;
  const char *own = own_line(instruction), *position = own;
  if (reader->has_moved || (!own && pointer_operand(instruction) >= 0))
    position = later_line(own, related_line(instruction, is_load, MOST_STEPS));
  reader->has_moved = reader->has_moved && (!own || position != own || may_be_dropped(instruction));
  reader->position = position ?: reader->position;
}

// --- Names ---

static int compare_values(const void *a, const void *b) {
  return memcmp(a, b, sizeof(LLVMValueRef));
}

// NULL for a variable that the compiler has made up.
static const char *variable_name(LLVMContextRef context, LLVMMetadataRef variable) {
  enum { NAME_OPERAND = 1 };
  LLVMValueRef node = LLVMMetadataAsValue(context, variable);
  LLVMValueRef operands[LLVMGetMDNodeNumOperands(node)];
  LLVMGetMDNodeOperands(node, operands);
  unsigned length = 0;
  const char *name =
      operands[NAME_OPERAND] ? LLVMGetMDString(operands[NAME_OPERAND], &length) : NULL;
  return length && *name != '.' && *name != '_' ? intern("'%.*s'", (int)length, name) : NULL;
}

const char static_guard_name[] = "the construction of a function's static variable";

const char *global_name(LLVMValueRef global) {
  const char *name = NULL, *symbol = name_of(global);
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  for (unsigned i = 0; i < count; i++) {
    LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
    if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
      name = variable_name(context_of(global), LLVMDIGlobalVariableExpressionGetVariable(node));
  }
  LLVMDisposeValueMetadataEntries(entries);
  if (starts_with(symbol, "_ZGV"))
    return static_guard_name;
  // Flang's _QMmoduleEname.
  if (starts_with(symbol, "_Q") && strchr(symbol, 'E'))
    symbol = strrchr(symbol, 'E') + 1;
  return name ?: *symbol ? intern("'%s'", symbol) : NULL;
}

const char *item_name(const char *name) {
  struct item_text quoted = item_text(name);
  return *quoted.text == '\'' ? intern("%s", quoted.text) : NULL;
}

void site_reader_open(struct site_reader *reader, LLVMValueRef function) {
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
  *reader = (struct site_reader){
      context_of(function),
      .has_lines = LLVMGetNamedMetadataNumOperands(LLVMGetGlobalParent(function), "llvm.dbg.cu")};
  if (!subprogram ||
      !(reader->position = line_text(subprogram, LLVMDISubprogramGetLine(subprogram))))
    return;
  FOR_EACH_INSTRUCTION (instruction, function) {
    FOR_EACH_IR (record, LLVMGetFirstDbgRecord(instruction), LLVMGetNextDbgRecord) {
      LLVMValueRef value = LLVMDbgRecordGetKind(record) == LLVMDbgRecordLabel
                               ? NULL
                               : LLVMDbgVariableRecordGetValue(record, 0);
      if (value)
        PUSH(reader->names, (struct named_value){value, LLVMDbgVariableRecordGetVariable(record)});
    }
  }
  if (reader->names.count)
    qsort(reader->names.at, reader->names.count, sizeof *reader->names.at, compare_values);
}

void site_reader_close(struct site_reader *reader) { free(reader->names.at); }

// Goes back through indexing, casts and the loads of pointers, to the first value with a name.
static const char *origin_name(const struct site_reader *reader, LLVMValueRef pointer) {
  while (pointer && reader->names.count) {
    const struct named_value *named = bsearch((void *)&pointer, reader->names.at,
                                              reader->names.count, sizeof *named, compare_values);
    const char *name = named ? variable_name(reader->context, named->variable) : NULL;
    if (name)
      return name;
    if (LLVMIsAGlobalVariable(pointer))
      return global_name(pointer);
    LLVMOpcode opcode = opcode_of(pointer);
    bool derives = opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMLoad;
    pointer = derives ? LLVMGetOperand(pointer, 0) : NULL;
  }
  return NULL;
}

uint32_t site_number(const struct site_reader *reader, LLVMValueRef pointer) {
  return reader->position ? number_of((struct site){reader->position, origin_name(reader, pointer)})
                          : NO_SITE;
}
