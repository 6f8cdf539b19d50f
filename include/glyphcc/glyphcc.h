/* The C interface, for C and for languages that can call it. <glyphcc/program.h> explains the terms.
 *
 * Text is UTF-8. All functions are thread-safe. What a function returns about a module belongs to that
 * module, and lives until `glyphcc_module_free`. An index out of range gives NULL, or GLYPHCC_BAD_REQUEST. */
#pragma once

#include <stddef.h>

#include <glyphcc/export.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Statuses, which are also the command line's. */
enum glyphcc_status { GLYPHCC_OK, GLYPHCC_SOURCE_ERROR, GLYPHCC_BAD_REQUEST, GLYPHCC_COMPILER_FAILURE };

typedef struct glyphcc_source {
  const char* name;
  const char* bytes; /* As the file was saved; they need not end in NUL. */
  size_t size;
  const char* charset; /* NULL for UTF-8, or whatever a byte-order mark says. */
} glyphcc_source;

/* Zeros are the defaults. Neither struct will grow: a new option comes as one of `flags`. */
typedef struct glyphcc_options {
  const char* const* targets; /* Each list ends in NULL. */
  const char* const* flags;
  const char* cache;
  int isolate;
} glyphcc_options;

typedef struct glyphcc_module glyphcc_module;

/* "MAJOR.MINOR.PATCH". */
GLYPHCC_API const char* glyphcc_version(void);

/* Each gives a module, never NULL, whose status and messages tell of any failure. `options` may be NULL. */
GLYPHCC_API glyphcc_module* glyphcc_build(const glyphcc_source* sources, size_t source_count,
                                          const glyphcc_source* headers, size_t header_count,
                                          const glyphcc_options* options);
GLYPHCC_API glyphcc_module* glyphcc_link(glyphcc_module* const* modules, size_t count,
                                         const glyphcc_options* options);
GLYPHCC_API glyphcc_module* glyphcc_module_load(const void* bytes, size_t size);

/* NULL is allowed. */
GLYPHCC_API void glyphcc_module_free(glyphcc_module* module);

/* The worst of the builds'. */
GLYPHCC_API int glyphcc_module_status(const glyphcc_module* module);

/* The diagnostics as the command line prints them: as text, and with --diagnostics-format=json. */
GLYPHCC_API const char* glyphcc_module_messages(const glyphcc_module* module);
GLYPHCC_API const char* glyphcc_module_messages_json(const glyphcc_module* module);

/* Bytes for `glyphcc_module_load`, and the CUDA images in one file; NULL where there are none. */
GLYPHCC_API const void* glyphcc_module_save(const glyphcc_module* module, size_t* size);
GLYPHCC_API const void* glyphcc_module_fatbin(const glyphcc_module* module, size_t* size);

/* A module has a build for each target, numbered from 0. */
GLYPHCC_API size_t glyphcc_module_build_count(const glyphcc_module* module);
GLYPHCC_API int glyphcc_module_build_status(const glyphcc_module* module, size_t build);
GLYPHCC_API const char* glyphcc_module_target(const glyphcc_module* module, size_t build);

/* NULL if that build failed. A NUL follows the bytes, as the driver needs for PTX. `size` may be NULL. */
GLYPHCC_API const void* glyphcc_module_image(const glyphcc_module* module, size_t build, size_t* size);

/* The name of a kernel, as the user wrote it. */
GLYPHCC_API const char* glyphcc_module_kernel(const glyphcc_module* module, size_t build, size_t index);

/* What to ask the driver for; NULL if the name is unknown or overloaded. */
GLYPHCC_API const char* glyphcc_module_symbol(const glyphcc_module* module, size_t build, const char* name);

#ifdef __cplusplus
}
#endif
