// Follows the NVTX ranges that each thread pushes and pops.
#include "recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

enum { MAX_DEPTH = 64, MAX_PATH_BYTES = 1024 };

static _Thread_local char path[MAX_PATH_BYTES];
static _Thread_local size_t starts[MAX_DEPTH];
static _Thread_local int depth;

const char *nvtx_ranges(void) { return path; }

static int push_text(const char *name) {
  if (depth < MAX_DEPTH) {
    size_t end = strlen(path);
    starts[depth] = end;
    if (name != NULL) {
      (void)snprintf(path + end, sizeof path - end, "%s%s", end == 0 ? "" : " / ", name);
    }
  }
  return depth++;
}

static int push_wide(const wchar_t *name) {
  char narrow[MAX_PATH_BYTES] = "";
  return push_text(name == NULL || snprintf(narrow, sizeof narrow, "%ls", name) < 0 ? NULL
                                                                                    : narrow);
}

// A registered string's handle is a copy of it, and so is read like a plain one.
static int push_event(const nvtxEventAttributes_t *event) {
  if (event->messageType == NVTX_MESSAGE_TYPE_UNICODE) {
    return push_wide(event->message.unicode);
  }
  return push_text(event->messageType == NVTX_MESSAGE_UNKNOWN ? NULL : event->message.ascii);
}

static int pop(void) {
  if (depth == 0) {
    return -1;
  }
  if (--depth < MAX_DEPTH) {
    path[starts[depth]] = '\0';
  }
  return depth;
}

static int push_in_domain(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) {
  (void)domain;
  return push_event(event);
}

static int pop_in_domain(nvtxDomainHandle_t domain) {
  (void)domain;
  return pop();
}

static nvtxStringHandle_t register_string(nvtxDomainHandle_t domain, const char *text) {
  (void)domain;
  return (nvtxStringHandle_t)strdup(text);
}

// Each copy of NVTX in the program calls this, since NVTX_INJECTION64_PATH names this library.
EXPORTED int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const NvtxExportTableCallbacks *tables = get_table(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable plain = NULL;
  NvtxFunctionTable domains = NULL;
  unsigned int count = 0;
  if (tables == NULL || !tables->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &plain, &count) ||
      !tables->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &domains, &count)) {
    return 0;
  }
  *plain[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push_text;
  *plain[NVTX_CBID_CORE_RangePushW] = (NvtxFunctionPointer)push_wide;
  *plain[NVTX_CBID_CORE_RangePushEx] = (NvtxFunctionPointer)push_event;
  *plain[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
  *domains[NVTX_CBID_CORE2_DomainRangePushEx] = (NvtxFunctionPointer)push_in_domain;
  *domains[NVTX_CBID_CORE2_DomainRangePop] = (NvtxFunctionPointer)pop_in_domain;
  *domains[NVTX_CBID_CORE2_DomainRegisterStringA] = (NvtxFunctionPointer)register_string;
  return 1;
}
