// A client of DXC's libraries, or of dixel's in their place. See README.md.
#include "client.h"

#include <time.h>
#include <unistd.h>
#ifdef _WIN32
#include <fcntl.h>
#include <objbase.h>
#include <windows.h>
#undef interface
#else
#include <dlfcn.h>
#endif

#ifdef _WIN32
static void *open_library(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.dll", folder, name);
    return LoadLibraryA(path);
}
void *symbol(void *library, const char *name) { return GetProcAddress(library, name); }
void unload(Libraries libraries) { for (int i = 0; i < 2; i++) FreeLibrary(libraries.handles[i]); }
void free_task_memory(void *memory) { CoTaskMemFree(memory); }
#else
static void *open_library(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/lib%s.so", folder, name);
    return dlopen(path, RTLD_NOW);
}
void *symbol(void *library, const char *name) { return dlsym(library, name); }
void unload(Libraries libraries) { for (int i = 0; i < 2; i++) dlclose(libraries.handles[i]); }
void free_task_memory(void *memory) { free(memory); }
#endif

// The validator comes first, since Microsoft's compiler then finds it by name.
Libraries load(const char *folder) {
    void *validator = open_library(folder, "dxil"), *compiler = open_library(folder, "dxcompiler");
    REQUIRE(validator && compiler);
    return (Libraries){{compiler, validator}, symbol(compiler, "DxcCreateInstance"), symbol(validator, "DxcCreateInstance")};
}

Com *create(Create library, const Id *class, const Id *interface) {
    Com *object = NULL;
    REQUIRE(library(class, interface, &object) == 0);
    return object;
}

void release(Com *object) { if (object) CALL(unsigned long, object, 2); }
void print_wide(const wchar_t *text) { for (; text && *text; text++) printf(*text < 128 ? "%c" : "\\x%x", *text); }
Buffer view(Com *blob) { return (Buffer){CALL(void *, blob, 3), CALL(size_t, blob, 4), 0}; }
int32_t no_interface(Com *self, const Id *interface, void **out) { *out = NULL; return 0x80004002; }
unsigned long uncounted(Com *self) { return 1; }

int32_t status(Com *result) {
    int32_t code;
    REQUIRE(ASK(result, 3, &code) == 0);
    return code;
}

Com *output(Com *result, int kind, const Id *interface) {
    Com *blob = NULL;
    ASK(result, 7, kind, interface, &blob, NULL);
    return blob;
}

Com *compile(Com *compiler, const char *text, const wchar_t **arguments, uint32_t count, Com *includes) {
    Buffer source = {text, strlen(text), UTF_8};
    Com *result = NULL;
    REQUIRE(ASK(compiler, 3, &source, arguments, count, includes, &I_RESULT, &result) == 0);
    return result;
}

static char *read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    fseek(file, 0, SEEK_END);
    size_t size = ftell(file);
    rewind(file);
    char *text = calloc(size + 1, 1);
    REQUIRE(fread(text, 1, size, file) == size);
    fclose(file);
    return text;
}

// A line of tab-separated ASCII: a folder to work in, the source file, and then words.
typedef struct { char *path, *text; wchar_t line[1 << 15]; const wchar_t *words[1 << 12]; uint32_t count; } Job;

static int next_job(FILE *jobs, Job *job) {
    static char line[1 << 15];
    if (!fgets(line, sizeof line, jobs)) return 0;
    line[strcspn(line, "\r\n")] = 0;
    char *rest = strchr(line, '\t');
    *rest++ = 0;
    REQUIRE(chdir(line) == 0);
    job->words[0] = job->line;
    job->count = 1;
    for (size_t at = 0; (job->line[at] = rest[at]); at++) {
        if (rest[at] != '\t') continue;
        job->line[at] = 0;
        job->words[job->count++] = job->line + at + 1;
    }
    job->path = strtok(rest, "\t");
    free(job->text);
    job->text = read_file(job->path);
    return 1;
}

// The calls of wgpu-hal 31. A job's words are the entry point, the profile and any flags; its container goes beside it.
static void wgpu(Libraries libraries, FILE *jobs, int is_debug) {
    static Job job;
    Com *compiler = create(libraries.compiler, &C_COMPILER, &I_COMPILER_3), *version = NULL;
    uint32_t major, minor;
    REQUIRE(ASK(compiler, 0, &I_VERSION_INFO, &version) == 0 && ASK(version, 3, &major, &minor) == 0);
    printf("model 6.%u\n", minor);
    while (next_job(jobs, &job)) {
        const wchar_t *arguments[16] = {job.words[0], L"-E", job.words[1], L"-T", job.words[2], L"-HV", L"2018", L"-no-warnings", L"-Ges"};
        uint32_t count = 9;
        if (is_debug) { arguments[count++] = L"-Zi"; arguments[count++] = L"-Od"; }
        for (uint32_t i = 3; i < job.count; i++) arguments[count++] = job.words[i];
        Com *result = compile(compiler, job.text, arguments, count, NULL), *errors = output(result, ERRORS, &I_BLOB_UTF8);
        // It never reads the status.
        if (CALL(size_t, errors, 7) != 0) {
            printf("failed %s: %s\n", job.path, CALL(char *, errors, 6));
        } else {
            Com *object = output(result, OBJECT, &I_BLOB);
            char path[4096];
            snprintf(path, sizeof path, "%s.%s.dxil", job.path, is_debug ? "debug" : "release");
            FILE *file = fopen(path, "wb");
            fwrite(view(object).start, 1, view(object).size, file);
            fclose(file);
            release(object);
        }
        release(errors);
        release(result);
    }
}

// An engine's include handler, which has read each file of the job before.
typedef struct { Com com, *files; uint32_t count; struct { wchar_t *path; Com *blob; } known[4096]; } Includes;

static int32_t load_known(Includes *self, const wchar_t *path, Com **out) {
    uint32_t at = 0;
    while (at < self->count && wcscmp(self->known[at].path, path)) at++;
    if (at == self->count) {
        REQUIRE(self->count++ < COUNT(self->known));
        self->known[at].path = wcsdup(path);
        self->known[at].blob = NULL;
        ASK(self->files, 3, path, &self->known[at].blob);
    }
    *out = self->known[at].blob;
    if (*out) CALL(unsigned long, *out, 1);
    return *out ? 0 : 0x80004005;
}

static void forget(Includes *self) {
    for (; self->count > 0; self->count--) {
        free(self->known[self->count - 1].path);
        release(self->known[self->count - 1].blob);
    }
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

// Prints the least seconds of each side for each job. The sides take turns, so that a slow spell meets both.
static void race(Libraries sides[2], FILE *jobs, int runs) {
    static Job job;
    static Includes includes[2];
    static void *table[] = {no_interface, uncounted, uncounted, load_known};
    Com *compilers[2];
    for (int side = 0; side < 2; side++) {
        compilers[side] = create(sides[side].compiler, &C_COMPILER, &I_COMPILER_3);
        includes[side].com.table = table;
        ASK(create(sides[side].compiler, &C_UTILS, &I_UTILS), 9, &includes[side].files);
    }
    while (next_job(jobs, &job)) {
        double least[2] = {1e9, 1e9};
        for (int side = 0; side < 2; side++) {
            // The first run reads the includes. A shader that takes seconds gets only one more.
            double begun = seconds();
            for (int run = 0; run < 2 || (run < runs && seconds() - begun < 1); run++) {
                // With a macro of its own, no run can use what an earlier one has learnt of the headers.
                wchar_t macro[32] = L"-DRACE_RUN=0";
                macro[wcslen(macro) - 1] += run;
                REQUIRE(job.count < COUNT(job.words));
                job.words[job.count] = macro;
                double start = seconds();
                Com *result = compile(compilers[side], job.text, job.words, job.count + 1, &includes[side].com);
                REQUIRE(status(result) == 0);
                release(result);
                double taken = seconds() - start;
                if (taken < least[side]) least[side] = taken;
            }
        }
        printf("%.7f %.7f\n", least[0], least[1]);
        for (int side = 0; side < 2; side++) forget(&includes[side]);
    }
}

int main(int count, char **words) {
#ifdef _WIN32
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    REQUIRE(count >= 3);
    const char *verb = words[1];
    // What was printed must outlive a crash. `debug` prints too much for that, and flushes after each step.
    if (strcmp(verb, "debug") != 0) setvbuf(stdout, NULL, _IONBF, 0);
    Libraries libraries = load(words[2]);
    if (!strcmp(verb, "probe")) probe(libraries);
    else if (!strcmp(verb, "debug")) debug(libraries, words[3], words[4]);
    else if (!strcmp(verb, "nulls")) nulls(libraries);
    else if (!strcmp(verb, "threads")) threads(libraries);
    else if (!strcmp(verb, "leaks")) leaks(libraries, atoi(words[3]));
    else if (!strcmp(verb, "wgpu")) wgpu(libraries, fopen(words[3], "rb"), !strcmp(words[4], "debug"));
    else if (!strcmp(verb, "race")) race((Libraries[]){libraries, load(words[3])}, fopen(words[4], "rb"), atoi(words[5]));
    else REQUIRE(!"the verb is known");
    unload(libraries);
    puts("done");
}
