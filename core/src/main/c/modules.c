// CUPTI shows each cubin as it is loaded, but not the module that it becomes. The call that loaded
// it mostly tells; otherwise a kernel's name does.
#include "recorder.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct cubin {
  uint64_t id;
  uint32_t cupti_id;
  CUcontext context;
  CUmodule module; // NULL until it is known
  char *image;     // NULL once it is unloaded
  size_t bytes;
  struct cubin *earlier;
  struct cubin *earlier_in_call;
};

// The driver loads cubins on any thread and with its own locks held, so they have their own lock.
static pthread_mutex_t cubins_lock = PTHREAD_MUTEX_INITIALIZER;
static struct cubin *latest;
static _Thread_local struct cubin *latest_in_call;

static void *kernels;
static atomic_bool handles_may_be_reused;

void cubin_loaded(CUcontext context, const CUpti_ModuleResourceData *loaded) {
  struct cubin *cubin = allocated(malloc(sizeof *cubin));
  *cubin = (struct cubin){
      .cupti_id = loaded->moduleId,
      .context = context,
      .image = memcpy(allocated(malloc(loaded->cubinSize)), loaded->pCubin, loaded->cubinSize),
      .bytes = loaded->cubinSize,
      .earlier_in_call = latest_in_call,
  };
  latest_in_call = cubin;
  pthread_mutex_lock(&cubins_lock);
  cubin->id = latest == NULL ? 1 : latest->id + 1;
  cubin->earlier = latest;
  latest = cubin;
  pthread_mutex_unlock(&cubins_lock);
}

void cubin_unloaded(const CUpti_ModuleResourceData *unloaded) {
  pthread_mutex_lock(&cubins_lock);
  for (struct cubin *cubin = latest; cubin != NULL; cubin = cubin->earlier) {
    if (cubin->cupti_id == unloaded->moduleId) {
      free(cubin->image);
      cubin->image = NULL;
    }
  }
  pthread_mutex_unlock(&cubins_lock);
  handles_may_be_reused = true;
}

void claim_cubins(CUmodule module) {
  for (; latest_in_call != NULL; latest_in_call = latest_in_call->earlier_in_call) {
    pthread_mutex_lock(&cubins_lock);
    latest_in_call->module = module;
    pthread_mutex_unlock(&cubins_lock);
  }
}

bool put_cubin(uint64_t id) {
  bool found = false;
  pthread_mutex_lock(&cubins_lock);
  for (struct cubin *cubin = latest; cubin != NULL; cubin = cubin->earlier) {
    if (cubin->id == id && cubin->image != NULL) {
      put_bytes(cubin->image, cubin->bytes);
      found = true;
    }
  }
  pthread_mutex_unlock(&cubins_lock);
  return found;
}

// Equal C++ names mean equal code. Two unclaimed cubins that share any other name are a doubt.
static uint64_t cubin_among(const struct kernel *kernel, CUmodule module) {
  const struct cubin *found = NULL;
  for (const struct cubin *cubin = latest; cubin != NULL; cubin = cubin->earlier) {
    if (cubin->image == NULL || cubin->module != module || cubin->context != kernel->context ||
        memmem(cubin->image, cubin->bytes, kernel->name, strlen(kernel->name) + 1) == NULL) {
      continue;
    }
    if (found == NULL) {
      found = cubin;
    } else if (strncmp(kernel->name, "_Z", 2) != 0 &&
               (found->bytes != cubin->bytes ||
                memcmp(found->image, cubin->image, cubin->bytes) != 0)) {
      return 0;
    }
  }
  return found == NULL ? 0 : found->id;
}

// Asking for a kernel's function loads its module, as the launch would have done.
static void describe(void *argument) {
  struct kernel *kernel = argument;
  const char *name = NULL;
  kernel->function = kernel->handle;
  if (cuFuncGetName(&name, kernel->handle) != CUDA_SUCCESS &&
      (cuKernelGetFunction(&kernel->function, (CUkernel)kernel->handle) != CUDA_SUCCESS ||
       cuFuncGetName(&name, kernel->function) != CUDA_SUCCESS)) {
    return;
  }
  kernel->name = allocated(strdup(name));
  cuFuncLoad(kernel->function);
  cuFuncGetModule(&kernel->module, kernel->function);
  claim_cubins(kernel->module);
  struct parameter next;
  while (cuFuncGetParamInfo(kernel->function, kernel->parameter_count, &next.offset, &next.bytes) ==
         CUDA_SUCCESS) {
    kernel->parameters =
        allocated(reallocarray(kernel->parameters, kernel->parameter_count + 1, sizeof next));
    kernel->parameters[kernel->parameter_count++] = next;
  }
  pthread_mutex_lock(&cubins_lock);
  uint64_t claimed = cubin_among(kernel, kernel->module);
  kernel->cubin = claimed != 0 ? claimed : cubin_among(kernel, NULL);
  pthread_mutex_unlock(&cubins_lock);
}

static int compare_kernels(const void *one, const void *other) {
  return memcmp(one, other, offsetof(struct kernel, function));
}

static void free_kernel(void *argument) {
  struct kernel *kernel = argument;
  free(kernel->name);
  free(kernel->parameters);
  free(kernel);
}

const struct kernel *find_kernel(CUfunction handle) {
  if (atomic_exchange(&handles_may_be_reused, false)) {
    tdestroy(kernels, free_kernel);
    kernels = NULL;
  }
  struct kernel wanted = {.handle = handle};
  if (handle == NULL || cuCtxGetCurrent(&wanted.context) != CUDA_SUCCESS) {
    return NULL;
  }
  struct kernel **known = (struct kernel **)tfind(&wanted, &kernels, compare_kernels);
  if (known != NULL) {
    return *known;
  }
  on_other_thread(describe, &wanted);
  if (wanted.name == NULL) {
    return NULL;
  }
  struct kernel *kernel = memcpy(allocated(malloc(sizeof wanted)), &wanted, sizeof wanted);
  return *(struct kernel **)allocated(tsearch(kernel, &kernels, compare_kernels));
}
