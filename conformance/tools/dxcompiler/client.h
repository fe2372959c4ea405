// DXC's interface as a C program sees it, on Windows and on Linux. Methods are called by their place in a table.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#ifdef _WIN32
typedef int Bool;
#define WIDE 1200u
#else
typedef _Bool Bool;
#define WIDE 12000u
#endif
#define UTF_8 65001u

typedef struct { uint32_t a; uint16_t b, c; unsigned char d[8]; } Id;
typedef struct { void **table; } Com;
typedef struct { const void *start; size_t size; uint32_t code_page; } Buffer;
typedef struct { const wchar_t *name, *value; } Define;
typedef int32_t (*Create)(const Id *, const Id *, Com **);

#define CALL(type, object, place, ...) ((type (*)())(object)->table[place])(object, ##__VA_ARGS__)
#define ASK(object, place, ...) CALL(int32_t, object, place, ##__VA_ARGS__)
#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))
#define REQUIRE(condition) do { if (!(condition)) { printf("%s:%d: %s\n", __FILE__, __LINE__, #condition); exit(1); } } while (0)

enum { OBJECT = 1, ERRORS, PDB, HASH, DISASSEMBLY, HLSL, TEXT, REFLECTION, ROOT_SIGNATURE, LAST_KIND = 13 };

static const Id I_UNKNOWN = {0x00000000, 0x0000, 0x0000, "\xc0\x00\x00\x00\x00\x00\x00\x46"};
static const Id I_SEQUENTIAL_STREAM = {0x0c733a30, 0x2a1c, 0x11ce, "\xad\xe5\x00\xaa\x00\x44\x77\x3d"};
static const Id I_STREAM = {0x0000000c, 0x0000, 0x0000, "\xc0\x00\x00\x00\x00\x00\x00\x46"};
static const Id I_BLOB = {0x8ba5fb08, 0x5195, 0x40e2, "\xac\x58\x0d\x98\x9c\x3a\x01\x02"};
static const Id I_BLOB_ENCODING = {0x7241d424, 0x2646, 0x4191, "\x97\xc0\x98\xe9\x6e\x42\xfc\x68"};
static const Id I_BLOB_WIDE = {0xa3f84eab, 0x0faa, 0x497e, "\xa3\x9c\xee\x6e\xd6\x0b\x2d\x84"};
static const Id I_BLOB_UTF8 = {0x3da636c9, 0xba71, 0x4024, "\xa3\x01\x30\xcb\xf1\x25\x30\x5b"};
static const Id I_INCLUDE_HANDLER = {0x7f61fc7d, 0x950d, 0x467f, "\xb3\xe3\x3c\x02\xfb\x49\x18\x7c"};
static const Id I_COMPILER_ARGS = {0x73effe2a, 0x70dc, 0x45f8, "\x96\x90\xef\xf6\x4c\x02\x42\x9d"};
static const Id I_LIBRARY = {0xe5204dc7, 0xd18c, 0x4c3c, "\xbd\xfb\x85\x16\x73\x98\x0f\xe7"};
static const Id I_UTILS = {0x4605c4cb, 0x2019, 0x492a, "\xad\xa4\x65\xf2\x0b\xb7\xd6\x7f"};
static const Id I_OPERATION_RESULT = {0xcedb484a, 0xd4e9, 0x445a, "\xb9\x91\xca\x21\xca\x15\x7d\xc2"};
static const Id I_RESULT = {0x58346cda, 0xdde7, 0x4497, "\x94\x61\x6f\x87\xaf\x5e\x06\x59"};
static const Id I_COMPILER = {0x8c210bf3, 0x011f, 0x4422, "\x8d\x70\x6f\x9a\xcb\x8d\xb6\x17"};
static const Id I_COMPILER_2 = {0xa005a9d9, 0xb8bb, 0x4594, "\xb5\xc9\x0e\x63\x3b\xec\x4d\x37"};
static const Id I_COMPILER_3 = {0x228b4687, 0x5a6a, 0x4730, "\x90\x0c\x97\x02\xb2\x20\x3f\x54"};
static const Id I_VALIDATOR = {0xa6e82bd2, 0x1fd7, 0x4826, "\x98\x11\x28\x57\xe7\x97\xf4\x9a"};
static const Id I_VALIDATOR_2 = {0x458e1fd1, 0xb1b2, 0x4750, "\xa6\xe1\x9c\x10\xf0\x3b\xed\x92"};
static const Id I_CONTAINER_BUILDER = {0x334b1f50, 0x2292, 0x4b35, "\x99\xa1\x25\x58\x8d\x8c\x17\xfe"};
static const Id I_CONTAINER_REFLECTION = {0xd2c21b26, 0x8350, 0x4bdc, "\x97\x6a\x33\x1c\xe6\xf4\xc5\x4c"};
static const Id I_VERSION_INFO = {0xb04f5b50, 0x2059, 0x4f12, "\xa8\xff\xa1\xe0\xcd\xe1\xcc\x7e"};
static const Id I_VERSION_INFO_2 = {0xfb6904c4, 0x42f0, 0x4b62, "\x9c\x46\x98\x3a\xf7\xda\x7c\x83"};
static const Id I_VERSION_INFO_3 = {0x5e13e843, 0x9d25, 0x473c, "\x9a\xd2\x03\xb2\xd0\xb4\x4b\x1e"};
static const Id I_SHADER_REFLECTION = {0x5a58797d, 0xa72c, 0x478d, "\x8b\xa2\xef\xc6\xb0\xef\xe8\x8e"};
static const Id I_LIBRARY_REFLECTION = {0x8e349d19, 0x54db, 0x4a56, "\x9d\xc9\x11\x9d\x87\xbd\xb8\x04"};
static const Id I_PDB_UTILS_2 = {0x4315d938, 0xf369, 0x4f93, "\x95\xa2\x25\x20\x17\xcc\x38\x07"};
static const Id C_PDB_UTILS = {0x54621dfb, 0xf2ce, 0x457e, "\xae\x8c\xec\x35\x5f\xae\xec\x7c"};
static const Id C_COMPILER = {0x73e22d93, 0xe6ce, 0x47f3, "\xb5\xbf\xf0\x66\x4f\x39\xc1\xb0"};
static const Id C_UTILS = {0x6245d6af, 0x66e0, 0x48fd, "\x80\xb4\x4d\x27\x17\x96\x74\x8c"};
static const Id C_ARGUMENTS = {0x3e56ae82, 0x224d, 0x470f, "\xa1\xa1\xfe\x30\x16\xee\x9f\x9d"};
static const Id C_VALIDATOR = {0x8ca3e215, 0xf728, 0x4cf3, "\x8c\xdd\x88\xaf\x91\x75\x87\xa1"};
static const Id C_CONTAINER_REFLECTION = {0xb9f54489, 0x55b8, 0x400c, "\xba\x3a\x16\x75\xe4\x72\x8b\x91"};
static const Id C_CONTAINER_BUILDER = {0x94134294, 0x411f, 0x4574, "\xb4\xd0\x87\x41\xe2\x52\x40\xd2"};

// The two libraries of one folder.
typedef struct { void *handles[2]; Create compiler, validator; } Libraries;

Libraries load(const char *folder);
void unload(Libraries libraries);
void *symbol(void *library, const char *name);
void free_task_memory(void *memory);

Com *create(Create library, const Id *class, const Id *interface);
void release(Com *object);
void print_wide(const wchar_t *text);
Buffer view(Com *blob);
int32_t status(Com *result);
// Null if the result has no such output.
Com *output(Com *result, int kind, const Id *interface);
Com *compile(Com *compiler, const char *text, const wchar_t **arguments, uint32_t count, Com *includes);

// For objects of the client's own, which live as long as it does.
int32_t no_interface(Com *self, const Id *interface, void **out);
unsigned long uncounted(Com *self);

void probe(Libraries libraries);
void show_origin(Libraries libraries, Com *file);
void debug(Libraries libraries, const char *name, const char *profile);
void nulls(Libraries libraries);
void threads(Libraries libraries);
void leaks(Libraries libraries, int compiles);
