// Many threads, and many compiles.
#include "client.h"

#include <malloc.h>
#include <pthread.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

// Its constant is a denormal, and its nesting needs a deep stack.
static char *shader(int seed) {
    char *text = malloc(4096), *end = text;
    end += sprintf(end, "cbuffer C { float4 tint[4]; }; RWBuffer<float> data;\n[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {\n");
    end += sprintf(end, "data[0] = 1e-30f * 1e-10f; data[i] = ");
    for (int depth = 0; depth < seed; depth++) end += sprintf(end, "sin(%d + ", depth);
    end += sprintf(end, "tint[i].x");
    for (int depth = 0; depth < seed; depth++) *end++ = ')';
    strcpy(end, "; }");
    return text;
}

enum { THREADS = 64, SHADERS = 8, STACK_BYTES = 1 << 20 };

static const wchar_t *ARGUMENTS[] = {L"-T", L"cs_6_0"};
static Com *shared_compiler, *results[THREADS][SHADERS];
static Create library;
static pthread_barrier_t start;

static void *work(void *place) {
    intptr_t thread = (intptr_t)place;
#ifdef __x86_64__
    // Some engines flush denormals, and trap on every fault of a float.
    unsigned mode = thread % 3 ? _mm_getcsr() & ~0x3f : 0x9040;
    _mm_setcsr(mode);
#endif
    Com *compiler = thread % 2 ? shared_compiler : create(library, &C_COMPILER, &I_COMPILER_3);
    pthread_barrier_wait(&start);
    for (int i = 0; i < SHADERS; i++) {
        char *text = shader(8 * i);
        results[thread][i] = compile(compiler, text, ARGUMENTS, COUNT(ARGUMENTS), NULL);
        free(text);
    }
    if (compiler != shared_compiler) release(compiler);
#ifdef __x86_64__
    REQUIRE((_mm_getcsr() & ~0x3f) == mode);
#endif
    return NULL;
}

// Half of the threads share a compiler. Their results outlive it, and are released here.
void threads(Libraries libraries) {
    pthread_t all[THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_barrier_init(&start, NULL, THREADS);
    library = libraries.compiler;
    shared_compiler = create(library, &C_COMPILER, &I_COMPILER_3);
    for (intptr_t thread = 0; thread < THREADS; thread++) REQUIRE(!pthread_create(&all[thread], &attributes, work, (void *)thread));
    for (int thread = 0; thread < THREADS; thread++) pthread_join(all[thread], NULL);
    for (int i = 0; i < SHADERS; i++) {
        char *text = shader(8 * i);
        Com *result = compile(shared_compiler, text, ARGUMENTS, COUNT(ARGUMENTS), NULL), *alone = output(result, OBJECT, &I_BLOB);
        REQUIRE(status(result) == 0);
        release(result);
        if (i == SHADERS - 1) release(shared_compiler);
        for (int thread = 0; thread < THREADS; thread++) {
            Com *object = output(results[thread][i], OBJECT, &I_BLOB);
            release(results[thread][i]);
            REQUIRE(view(object).size == view(alone).size && !memcmp(view(object).start, view(alone).start, view(alone).size));
            release(object);
        }
        release(alone);
        free(text);
    }
}

#ifdef _WIN32
void leaks(Libraries libraries, int compiles) { REQUIRE(!"only glibc tells how much is allocated"); }
#else
// Each round makes its own objects. One in four has a faulty source, and one in four faulty flags.
static void round_trip(Create library, int round) {
    Com *compiler = create(library, &C_COMPILER, &I_COMPILER_3), *utils = create(library, &C_UTILS, &I_UTILS);
    char *text = shader(round % 5);
    Com *result = compile(compiler, round % 4 == 1 ? "float main(" : text, ARGUMENTS, COUNT(ARGUMENTS) - (round % 4 == 3), NULL);
    Com *data = output(result, REFLECTION, &I_BLOB), *reflection = NULL;
    REQUIRE((status(result) == 0) == (round % 2 == 0));
    if (data) REQUIRE(ASK(utils, 13, (Buffer[]){view(data)}, &I_SHADER_REFLECTION, &reflection) == 0);
    Com *all[] = {compiler, utils, result, data, reflection};
    for (uint32_t i = 0; i < COUNT(all); i++) release(all[i]);
    free(text);
}

// Prints how many more bytes are allocated after the compiles than before. glibc's cache of freed blocks must be off.
void leaks(Libraries libraries, int compiles) {
    for (int round = 0; round < 20; round++) round_trip(libraries.compiler, round);
    struct mallinfo2 before = mallinfo2();
    for (int round = 0; round < compiles; round++) round_trip(libraries.compiler, round);
    struct mallinfo2 after = mallinfo2();
    printf("%ld bytes more\n", (long)(after.uordblks + after.hblkhd - before.uordblks - before.hblkhd));
}
#endif
