/* The C interface between vbench and a backend. Authors use backend.hpp, which fills it in.
 *
 * Every struct starts with its own size and only ever grows at its end, and the numbers of
 * existing enumerators never change, so a plugin keeps loading in later releases. */
#ifndef VBENCH_ABI_H
#define VBENCH_ABI_H

/* NOLINTBEGIN(modernize-*): this header is also C. */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define VBENCH_INTERFACE_VERSION 2

enum vbench_status { VBENCH_OK, VBENCH_SKIPPED, VBENCH_REFUSED, VBENCH_FAILED };

enum vbench_step {
  VBENCH_TUNE,
  VBENCH_RESET,
  VBENCH_UPLOAD,
  VBENCH_FLUSH_CACHE,
  VBENCH_COMPUTE,
  VBENCH_DOWNLOAD
};

enum vbench_phases {
  VBENCH_NO_TRANSFER,        /* upload and download are not called */
  VBENCH_SEPARATE,           /* each step is timed by itself */
  VBENCH_COMPUTE_MOVES_DATA, /* compute pays for data movement, so it is never batched */
  VBENCH_OVERLAPPED          /* the steps cannot be told apart; only the total counts */
};

/* Takes facts from the plugin. A key is a path such as "devices/0/name", and a last part of "-"
 * appends to a list. A call that does not return VBENCH_OK gives its reason under "error". */
typedef struct vbench_notes {
  uint64_t size;
  void* context;
  void (*text)(void* context, const char* key, const char* value);
  void (*number)(void* context, const char* key, double value);
} vbench_notes;

/* How to compile a loop's source into a module. */
typedef struct vbench_recipe {
  uint64_t size;
  const char* source; /* empty for a loop that comes compiled */
  const char* source_suffix;
  const char* module_suffix;
  const char* shipped_name; /* of the module that holds those that come compiled */
  const char* compiler;
  const char* variable; /* with which users name another compiler */
  const char* flags;    /* as a shell would split them; they follow SOURCE -o MODULE */
  const char* remedy;   /* for a compiler that is missing */
} vbench_recipe;

/* What vbench does for a plugin, so that it needs no library of its own for it. Any thread may
 * call these. A binding that the system refuses is left as it was. */
typedef struct vbench_services {
  uint64_t size;
  void (*bind_thread)(uint32_t cpu);
  /* Writes up to `room` of the calling thread's CPUs, and returns how many there are. */
  uint64_t (*thread_cpus)(uint32_t* cpus, uint64_t room);
  void (*prefer_node)(void* untouched_pages, uint64_t bytes, uint32_t numa_node);
  /* The NUMA node of a touched page, or -1. */
  int (*node_of)(const void* page);
  /* From one thread only. Gives a status, and in `answer` the module's path or else the reason. */
  int (*build)(const vbench_recipe*, const char** answer);
} vbench_services;

/* Position stride*i + offset of an array or, if `indirect`, index_array[i] + offset. An index array
 * holds a permutation of 0 to n-1, in 32 bits. These stand in an array, so they never grow. */
typedef struct vbench_access {
  uint32_t array;
  uint32_t written;
  uint32_t indirect;
  uint32_t index_array;
  uint64_t stride;
  uint64_t offset;
} vbench_access;

/* A loop, whose iterations are independent. Its arrays are numbered from 0. */
typedef struct vbench_loop {
  uint64_t size;
  const char* symbol; /* of its kernels in a module */
  const char* source; /* C++ for one iteration; empty for a loop that comes compiled */
  uint64_t access_count;
  const vbench_access* accesses; /* the reads, then the writes, then each index array's own */
  uint64_t total_count;
  const uint32_t* combiners; /* vbench::Combiner, for each reduction */
  uint64_t scalar_bytes;
  const void* scalars; /* in the case's type */
  uint64_t moved_bytes;
  uint64_t flops;
  const char* statements; /* the iteration in C; docs/backends.md has its terms */
} vbench_loop;

/* One case. Pointers stay valid until the next case is prepared. */
typedef struct vbench_case {
  uint64_t size;
  uint64_t n;    /* elements over all ranks */
  uint32_t op;   /* vbench::Op */
  uint32_t type; /* vbench::Type */
  const char* variant;
  const char* transfer; /* empty for a backend that has none */
  uint64_t block_x;     /* 0: the backend chooses */
  uint64_t block_y;
  uint64_t grid; /* 0: the backend chooses */
  uint32_t device;
  uint32_t intensity;
  uint32_t cold_cache;
  uint32_t rank;
  uint32_t ranks;
  uint32_t threads;
  const uint32_t* cpus;         /* one for each thread; null if the user has set a binding */
  uint64_t private_cache_bytes; /* L2 capacity of this rank's threads together */
  uint64_t cache_bytes;         /* their capacity in the largest cache level */
  uint32_t numa_nodes;          /* how many this rank's threads lie on */
  uint32_t reserved;
  /* Since version 2. */
  uint64_t axis_count; /* every axis that the case reads, the plugin's own included */
  const char* const* axis_names;
  const char* const* axis_values; /* as they were asked for */
  const vbench_services* services;
  const vbench_loop* loop; /* in place of `op`, and only for a backend that declares loops */
  const char* tuning;      /* an earlier run's note of that name, to take in place of calibrating */
} vbench_case;

/* Elements [first, first + count) of an array, in host memory of this rank. */
typedef struct vbench_view {
  uint64_t size;
  void* data;
  uint64_t first;
  uint64_t count;
} vbench_view;

/* What really ran. Zero means "does not apply". */
typedef struct vbench_execution {
  uint64_t size;
  uint32_t phases; /* enum vbench_phases */
  uint32_t on_gpu;
  uint32_t device_clock;
  uint32_t threads;
  uint64_t block_x;
  uint64_t block_y;
  uint64_t grid;
  uint64_t device_cache_bytes;
  double peak_gbs;
  /* Since version 2. */
  uint64_t method; /* rises when this case starts to measure something else; 0 counts as 1 */
  uint64_t repeats_while_moving; /* compute moves data, and still does all its repeats */
} vbench_execution;

/* Functions return an enum vbench_status. backend.hpp says what each one does. */
typedef struct vbench_table {
  uint64_t size;
  uint64_t interface_version;
  int (*describe)(const vbench_notes*);
  int (*host_bytes)(const vbench_case*, uint64_t* bytes, const vbench_notes*);
  int (*open)(uint32_t* rank, uint32_t* ranks, const vbench_notes*);
  int (*close)(const vbench_notes*);
  int (*prepare)(const vbench_case*, const vbench_notes*);
  int (*view)(uint32_t array, vbench_view*, const vbench_notes*);
  int (*step)(uint32_t step, uint64_t repeats, double* seconds, const vbench_notes*);
  int (*observe)(vbench_execution*, const vbench_notes*);
  int (*all_gather)(const void* mine, uint64_t bytes, void* everyone, const vbench_notes*);
  /* Since version 2. */
  int (*build)(const vbench_case*, const vbench_notes*);
  int (*sense)(uint32_t only_energy, const vbench_notes*);
} vbench_table;

/* The one symbol that a plugin exports. */
__attribute__((visibility("default"))) const vbench_table* vbench_plugin(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
