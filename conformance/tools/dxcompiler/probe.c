// Calls, good and bad, whose answers are printed in a form that two implementations can share.
#include "client.h"

#define SHOW(label, code) printf("%s: %08x\n", label, (unsigned)(code))
#define WORDS(...) (const wchar_t *[]){__VA_ARGS__}, COUNT(((const wchar_t *[]){__VA_ARGS__}))
#define PART(name) (*(const uint32_t *)name)

static const char PIXEL[] =
    "struct Light { float3 color; uint kind : 4; uint rest : 28; row_major float2x3 m[2]; };\n"
    "cbuffer View : register(b1) { float4 tint; Light light; float unused; };\n"
    "tbuffer Table { float4 table; };\n"
    "StructuredBuffer<Light> lights : register(t2); RWStructuredBuffer<int2> counts : register(u1);\n"
    "Texture2D<float2> maps[3] : register(t4, space1); SamplerState smooth;\n"
    "float4 main(float3 n : Normal, float4 p : SV_Position, float w : WEIGHT, uint i[2] : INDEX) : SV_Target {\n"
    "  counts[i[1]] = 1; return tint * light.color.x * lights[i[0]].color.y * maps[1].Sample(smooth, n.xy).x + table * w; }";
static const char SIGNED[] = "[RootSignature(\"UAV(u0)\")] [numthreads(2, 3, 4)] void main() {}";
static const char LIBRARY[] =
    "cbuffer C { float gain; }; RWStructuredBuffer<float> data;\n"
    "export float scaled(float x) { return x * gain; }\n"
    "[shader(\"raygeneration\")] void cast() { data[0] = gain; }";
static const char EMPTY[] = "[numthreads(1, 1, 1)] void main() {}";

static Com *utils, *compiler;

static int has(Com *object, const Id *interface) {
    Com *other = NULL;
    int32_t code = ASK(object, 0, interface, &other);
    release(other);
    return code == 0;
}

// A wide blob is measured in characters, which differ in size between hosts.
static void print_encoding(Com *blob, int shows_size) {
    Com *encoded = NULL;
    Bool is_known = 0;
    uint32_t page = 0;
    if (ASK(blob, 0, &I_BLOB_ENCODING, &encoded) == 0) ASK(encoded, 5, &is_known, &page);
    release(encoded);
    printf(page == WIDE ? " page=wide" : " page=%u", page);
    printf(" known=%d utf8=%d wide=%d", is_known, has(blob, &I_BLOB_UTF8), has(blob, &I_BLOB_WIDE));
    size_t size = view(blob).size / (page == WIDE ? sizeof(wchar_t) : 1);
    printf(shows_size ? " size=%u" : size ? " full" : " empty", (unsigned)size);
}

// Shows a blob and its two conversions, and releases it.
static void show_blob(const char *label, int32_t code, Com **blob) {
    printf("%s: %08x", label, (unsigned)code);
    if (code == 0) {
        Com *narrow = NULL, *wide = NULL;
        print_encoding(*blob, 1);
        if (ASK(utils, 10, *blob, &narrow) == 0) printf(" `%s` %u", CALL(char *, narrow, 6), (unsigned)CALL(size_t, narrow, 7));
        if (ASK(utils, 11, *blob, &wide) == 0) { printf(" `"); print_wide(CALL(wchar_t *, wide, 6)); printf("` %u", (unsigned)CALL(size_t, wide, 7)); }
        release(narrow); release(wide); release(*blob);
    }
    *blob = NULL;
    putchar('\n');
}

// Of the first message, only the place and the severity are alike.
static void print_first_place(Com *errors) {
    const char *text = view(errors).start;
    if (!view(errors).size) return;
    for (const char **word = (const char *[]){": error:", ": fatal error:", ": warning:", NULL}; *word; word++) {
        const char *end = strstr(text, *word);
        if (!end || memchr(text, '\n', end - text) || end == text || end[-1] < '0' || end[-1] > '9') continue;
        printf(" %.*s %s", (int)(end - text), text, strstr(*word, "error") ? "error" : "warning");
    }
}

static void show_result(const char *label, Com *result) {
    Com *modern = NULL;
    REQUIRE(ASK(result, 0, &I_RESULT, &modern) == 0);
    printf("%s: status=%08x primary=%u outputs=%u\n", label, status(result), CALL(uint32_t, modern, 10), CALL(uint32_t, modern, 8));
    for (int kind = 0; kind <= LAST_KIND + 1; kind++) {
        Com *blob = (Com *)label, *name = NULL;
        int32_t code = ASK(modern, 7, kind, &I_BLOB, &blob, &name);
        REQUIRE(CALL(Bool, modern, 6, kind) == (code == 0));
        if (code != 0) { REQUIRE(code == (int32_t)0x80070057 && blob == (Com *)label); continue; }
        printf("  %s, output %d:", label, kind);
        if (kind == ERRORS || kind >= DISASSEMBLY && kind <= TEXT) print_encoding(blob, 0);
        else printf(view(blob).size < 4 || kind == HASH ? " %u bytes" : " some", (unsigned)view(blob).size);
        if (view(blob).size > 20 && (kind == OBJECT || kind == REFLECTION || kind == ROOT_SIGNATURE)) printf(" %.4s", (char *)view(blob).start);
        if (kind == ERRORS) print_first_place(blob);
        if (name) { printf(" named "); print_wide(CALL(wchar_t *, name, 6)); }
        putchar('\n');
        release(blob); release(name);
    }
    release(modern); release(result);
}

static Com *object_of(const char *text, const wchar_t **arguments, uint32_t count) {
    Com *result = compile(compiler, text, arguments, count, NULL), *object = output(result, OBJECT, &I_BLOB);
    REQUIRE(status(result) == 0);
    release(result);
    return object;
}

static Com *copy(const void *bytes, size_t size, uint32_t page) {
    Com *blob = NULL;
    REQUIRE(ASK(utils, 6, bytes, (uint32_t)size, page, &blob) == 0);
    return blob;
}

static void creation(Libraries libraries) {
    static const Id other = {1};
    const Id *classes[] = {&C_COMPILER, &C_UTILS, &C_ARGUMENTS, &C_VALIDATOR, &C_CONTAINER_REFLECTION, &C_CONTAINER_BUILDER, &other};
    const Id *interfaces[] = {&I_UNKNOWN, &I_COMPILER, &I_COMPILER_2, &I_COMPILER_3, &I_UTILS, &I_LIBRARY, &I_COMPILER_ARGS, &I_VALIDATOR,
        &I_VALIDATOR_2, &I_CONTAINER_REFLECTION, &I_CONTAINER_BUILDER, &I_VERSION_INFO, &I_VERSION_INFO_2, &I_BLOB, &other};
    for (uint32_t i = 0; i < COUNT(classes); i++) {
        printf("class %u:", i);
        for (uint32_t j = 0; j < COUNT(interfaces); j++) {
            Com *object = NULL;
            printf(" %x", (unsigned)libraries.compiler(classes[i], interfaces[j], &object));
            release(object);
        }
        putchar('\n');
    }
    SHOW("create into null", libraries.compiler(&C_COMPILER, &I_COMPILER, NULL));
    Com *first = NULL, *second = NULL, *version = NULL;
    ASK(compiler, 0, &I_VERSION_INFO_2, &version);
    ASK(compiler, 0, &I_UNKNOWN, &first);
    ASK(version, 0, &I_UNKNOWN, &second);
    printf("one identity: %d, then %lu references\n", first == second, (release(second), CALL(unsigned long, first, 2) & 0xff));
    SHOW("query into null", ASK(compiler, 0, &I_UNKNOWN, NULL));
    uint32_t major, minor, flags, commits;
    char *text = NULL;
    SHOW("version", ASK(version, 3, &major, &minor) | ASK(version, 4, &flags) | ASK(version, 5, &commits, &text));
    printf("version: %u.%u, flags %u, commit %d\n", major, minor, flags, strlen(text) > 0);
    free_task_memory(text);
    SHOW("version into null", ASK(version, 3, &major, NULL));
    SHOW("flags into null", ASK(version, 4, NULL));
    release(version);
    ASK(compiler, 0, &I_VERSION_INFO_3, &version);
    SHOW("custom version", ASK(version, 3, &text));
    free_task_memory(text);
    release(version);
}

static int frees;
static void *allocate(Com *self, size_t size) { return malloc(size); }
static void *reallocate(Com *self, void *memory, size_t size) { return realloc(memory, size); }
static void *watched;
static void count_free(Com *self, void *memory) { frees += memory == watched; free(memory); }

static void blobs(Libraries libraries) {
    static void *table[] = {no_interface, uncounted, uncounted, allocate, reallocate, count_free};
    static Com allocator = {table};
    struct { const char *label; const void *bytes; uint32_t size, page; } cases[] = {
        {"unknown", "abc", 3, 0}, {"unknown, terminated", "abc", 4, 0}, {"utf8", "a\xc3\xa9", 3, UTF_8}, {"utf8, terminated", "abc", 4, UTF_8},
        {"utf8, marked", "\xef\xbb\xbf" "abc", 6, UTF_8}, {"unknown, marked", "\xef\xbb\xbf" "a\xc3\xa9", 6, 0},
        {"unknown, marked as UTF-16", "\xff\xfe" "a\0b\0", 6, 0}, {"wide", L"a\xe9", 2 * sizeof(wchar_t), WIDE},
        {"wide, terminated", L"ab", 3 * sizeof(wchar_t), WIDE}, {"empty", "", 0, UTF_8}, {"only a terminator", "", 1, UTF_8}, {"null", NULL, 0, 0},
    };
    Com *blob = NULL, *library = NULL, *stream = NULL, *second = NULL;
    ASK(utils, 0, &I_LIBRARY, &library);
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        printf("pinned, "); show_blob(cases[i].label, ASK(utils, 4, cases[i].bytes, cases[i].size, cases[i].page, &blob), &blob);
        printf("copied, "); show_blob(cases[i].label, ASK(library, 7, cases[i].bytes, cases[i].size, cases[i].page, &blob), &blob);
    }
    show_blob("moved", ASK(utils, 5, watched = strdup("moved"), &allocator, 6, UTF_8, &blob), &blob);
    printf("moved: freed %d times\n", frees);
    SHOW("with an allocator", ((int32_t (*)())symbol(libraries.handles[0], "DxcCreateInstance2"))(&allocator, &C_UTILS, &I_UTILS, &second));
    release(second);
    SHOW("set an allocator", ASK(library, 3, &allocator));
    SHOW("pinned into null", ASK(utils, 4, "a", 1, 0, NULL));
    SHOW("null as utf8", ASK(utils, 10, NULL, &blob));

    Com *whole = copy("abcdef", 6, UTF_8);
    show_blob("middle", ASK(utils, 3, whole, 1, 3, &blob), &blob);
    show_blob("no range", ASK(library, 4, whole, 0, 0, &blob), &blob);
    show_blob("past the end", ASK(utils, 3, whole, 5, 3, &blob), &blob);
    show_blob("overflowing", ASK(utils, 3, whole, 5, ~0u, &blob), &blob);
    show_blob("of null", ASK(utils, 3, NULL, 0, 1, &blob), &blob);
    SHOW("stream", ASK(utils, 8, whole, &stream));
    release(whole);
    char bytes[8] = {0};
    unsigned long count = 0;
    uint64_t place = 0, statistics[12];
    SHOW("seek", ASK(stream, 5, (int64_t)2, 0, &place));
    SHOW("read", ASK(stream, 3, bytes, 7ul, &count));
    SHOW("stat", ASK(stream, 12, statistics, 1));
    printf("stream: at %u, %lu bytes `%s` of %u\n", (unsigned)place, count, bytes, (unsigned)statistics[2]);
    SHOW("seek too far", ASK(stream, 5, (int64_t)1, 2, &place));
    SHOW("write", ASK(stream, 4, bytes, 1ul, &count));
    release(stream);

    FILE *file = fopen("marked.h", "wb");
    fputs("\xef\xbb\xbfint x;", file);
    fclose(file);
    show_blob("file", ASK(utils, 7, L"marked.h", NULL, &blob), &blob);
    show_blob("file as utf8", ASK(library, 5, L"marked.h", (uint32_t[]){UTF_8}, &blob), &blob);
    show_blob("missing file", ASK(utils, 7, L"missing.h", NULL, &blob), &blob);
    show_blob("unnamed file", ASK(utils, 7, NULL, NULL, &blob), &blob);
    ASK(utils, 9, &second);
    show_blob("default handler", ASK(second, 3, L"marked.h", &blob), &blob);
    show_result("default handler", compile(compiler, "#include \"marked.h\"\nvoid main() {}", WORDS(L"-T", L"vs_6_0"), second));
    release(second); release(library);
}

static void argument_lists(void) {
    Com *list = NULL;
    Define defines[] = {{L"A", NULL}, {L"B", L"2"}, {L"C", L""}};
    SHOW("build", ASK(utils, 14, L"a.hlsl", L"entry", L"", WORDS(L"-E", L"other", L"/Eagain", L"-T", L"ps_6_0", L"-Zpr"), defines, 3, &list));
    SHOW("add", ASK(list, 5, WORDS(L"-Od")) | ASK(list, 6, (const char *[]){"-DE=\xc3\xa9"}, 1) | ASK(list, 7, defines + 1, 1));
    printf("arguments:");
    for (uint32_t i = 0; i < CALL(uint32_t, list, 4); i++) { putchar(' '); print_wide(CALL(wchar_t **, list, 3)[i]); }
    putchar('\n');
    release(list);
}

static int32_t load_source(Com *self, const wchar_t *path, Com **out) {
    printf("  asked for "); print_wide(path); putchar('\n');
    *out = NULL;
    if (wcsstr(path, L"null.h") && !wcsstr(path, L"inc")) return 0;
    if (wcsstr(path, L"far.h") && !wcsstr(path, L"inc") || wcsstr(path, L"missing")) return 0x80004005;
    if (wcsstr(path, L"outer.h")) *out = copy("#include \"inner.h\"", 18, 0);
    else if (wcsstr(path, L"wide.h")) *out = copy(L"#define FROM_WIDE 1", 19 * sizeof(wchar_t), WIDE);
    else *out = copy("\n", 1, UTF_8);
    return 0;
}

static void compiles(void) {
    static void *table[] = {no_interface, uncounted, uncounted, load_source};
    static Com handler = {table};
    show_result("plain", compile(compiler, PIXEL, WORDS(L"-T", L"ps_6_0"), NULL));
    show_result("named outputs", compile(compiler, SIGNED,
        WORDS(L"-Tcs_6_0", L"-Fo", L"a.bin", L"-Fre", L"a.re", L"-Frs", L"a.rs", L"-Fsh", L"a.sh", L"-Fe", L"a.log"), NULL));
    show_result("stripped", compile(compiler, SIGNED, WORDS(L"-Tcs_6_0", L"-Qstrip_reflect", L"-Qstrip_rootsignature"), NULL));
    show_result("library", compile(compiler, LIBRARY, WORDS(L"-Tlib_6_3"), NULL));
    show_result("not validated", compile(compiler, EMPTY, WORDS(L"-Tcs_6_0", L"-Vd"), NULL));
    show_result("named as WGSL", compile(compiler, EMPTY, WORDS(L"a.wgsl", L"-Tcs_6_0"), NULL));
    show_result("root signature", compile(compiler, "#define RS \"CBV(b0)\"", WORDS(L"-Trootsig_1_1", L"-ERS"), NULL));
    show_result("error", compile(compiler, "\nfloat main() : SV_Target { return gain; }", WORDS(L"-Tps_6_0"), NULL));
    show_result("warning", compile(compiler, "float main(float2 v : V) : SV_Target { return v; }", WORDS(L"a.hlsl", L"-Tps_6_0"), NULL));
    show_result("empty source", compile(compiler, "", WORDS(L"-Tps_6_0"), NULL));
    show_result("bad flag", compile(compiler, EMPTY, WORDS(L"-Tcs_6_0", L"-nonsense"), NULL));
    show_result("no profile", compile(compiler, EMPTY, NULL, 0, NULL));
    show_result("preprocessed", compile(compiler, EMPTY, WORDS(L"-P", L"-Fi", L"a.i"), NULL));
    show_result("dependencies", compile(compiler, EMPTY, WORDS(L"a.hlsl", L"-Tcs_6_0", L"-M"), NULL));
    show_result("no handler", compile(compiler, "#include \"a.h\"", WORDS(L"-Tcs_6_0"), NULL));
    show_result("missing include", compile(compiler, "#include \"missing.h\"", WORDS(L"-Tcs_6_0", L"-I", L"inc"), &handler));
    show_result("includes", compile(compiler,
        "#include \"a.h\"\n#include \"a.h\"\n#include \"sub/../top.h\"\n#include \"sub/outer.h\"\n#include <far.h>\n#include \"null.h\"\n"
        "#include \"../up.h\"\n#include \"wide.h\"\n[numthreads(FROM_WIDE, 1, 1)] void main() {}", WORDS(L"-Tcs_6_0", L"-I", L"inc"), &handler));
    show_result("in a folder", compile(compiler, "#include \"a.h\"\nvoid main() {}", WORDS(L"shaders/a.hlsl", L"-Tvs_6_0"), &handler));

    Com *result = NULL, *old = NULL, *blob = NULL;
    Buffer sources[] = {{EMPTY, sizeof EMPTY, 0}, {L"void main() {}", 14 * sizeof(wchar_t), WIDE}, {"\xef\xbb\xbfvoid main() {}", 17, 0}};
    for (uint32_t i = 0; i < COUNT(sources); i++) {
        ASK(compiler, 3, &sources[i], WORDS(i ? L"-Tvs_6_0" : L"-Tcs_6_0"), NULL, &I_OPERATION_RESULT, &result);
        printf("encoding %u: %08x\n", i, status(result));
        release(result);
    }
    SHOW("null source", ASK(compiler, 3, NULL, NULL, 0, NULL, &I_RESULT, &result));
    SHOW("null arguments", ASK(compiler, 3, sources, NULL, 1, NULL, &I_RESULT, &result));
    SHOW("null result", ASK(compiler, 3, sources, NULL, 0, NULL, &I_RESULT, NULL));
    SHOW("wrong result", ASK(compiler, 3, sources, NULL, 0, NULL, &I_BLOB, &result));

    ASK(compiler, 0, &I_COMPILER_2, &old);
    Com *source = copy("[numthreads(N, 1, 1)] void go() {}", 34, UTF_8);
    Define size = {L"N", L"4"};
    SHOW("old", ASK(old, 3, source, L"a.hlsl", L"go", L"cs_6_0", WORDS(L"-Tps_6_0"), &size, 1, NULL, &result));
    SHOW("old object", ASK(result, 4, &blob));
    SHOW("status into null", ASK(result, 3, NULL));
    show_result("old", result);
    SHOW("old listing", ASK(old, 5, blob, &result));
    printf("old listing:"); print_encoding(result, 0); printf(" %d\n", !!strstr(view(result).start, "define void @go()"));
    release(result);
    SHOW("listing", ASK(compiler, 4, (Buffer[]){view(blob)}, &I_RESULT, &result));
    show_result("listing", result);
    release(blob);
    result = NULL;
    SHOW("listing of text", ASK(compiler, 4, sources, &I_RESULT, &result));
    release(result);
    SHOW("old, without a profile", ASK(old, 3, source, NULL, L"go", NULL, NULL, 0, NULL, 0, NULL, &result));
    SHOW("old, with null macros", ASK(old, 3, source, NULL, L"go", L"cs_6_0", NULL, 0, NULL, 1, NULL, &result));
    SHOW("old preprocessing", ASK(old, 4, source, L"a.hlsl", NULL, 0, &size, 1, NULL, &result));
    ASK(result, 4, &blob);
    printf("old preprocessing: %d\n", !!strstr(view(blob).start, "numthreads(4"));
    show_result("old preprocessing", result);
    release(blob); release(source); release(old);
}

static void show_validation(const char *label, Com *validator, Com *container, uint32_t flags) {
    static const char zeros[16];
    Com *result = NULL, *object = NULL, *errors = NULL;
    printf("%s: %08x", label, ASK(validator, 3, container, flags, &result));
    if (result) {
        ASK(result, 4, &object);
        ASK(result, 5, &errors);
        printf(" status=%08x messages=%d", status(result), errors && view(errors).size > 1);
        if (status(result) == 0) printf(" signed=%d in place=%d", !!memcmp((char *)view(object).start + 4, zeros, 16), !!memcmp((char *)view(container).start + 4, zeros, 16));
    }
    putchar('\n');
    release(object); release(errors); release(result);
}

static void containers(Libraries libraries) {
    Com *validator = create(libraries.validator, &C_VALIDATOR, &I_VALIDATOR), *text = copy(PIXEL, sizeof PIXEL, 0), *blob = NULL, *result = NULL;
    Com *rooted = object_of(SIGNED, WORDS(L"-Tcs_6_0")), *pixel = object_of(PIXEL, WORDS(L"-Tps_6_0"));
    Com *bare = copy(view(pixel).start, view(pixel).size, 0);
    memset((char *)view(bare).start + 4, 0, 16);
    show_validation("validate", validator, bare, 0);
    show_validation("validate in place", validator, bare, 1);
    printf("the same digest: %d\n", !memcmp(view(bare).start, view(pixel).start, view(pixel).size));
    show_validation("validate text", validator, text, 0);
    show_validation("validate null", validator, NULL, 0);
    show_validation("unknown flags", validator, bare, 8);
    show_validation("contrary flags", validator, bare, 5);
    show_validation("root signature", validator, rooted, 2);
    show_validation("no root signature", validator, pixel, 2);
    char *part = NULL;
    uint32_t size = 0, count = 0, index = 9;
    SHOW("part", ASK(utils, 12, (Buffer[]){view(bare)}, PART("SFI0"), &part, &size));
    part[0] ^= 1;
    show_validation("validate a fault", validator, bare, 0);
    SHOW("missing part", ASK(utils, 12, (Buffer[]){view(bare)}, PART("RTS0"), &part, &size));
    SHOW("part of text", ASK(utils, 12, (Buffer[]){view(text)}, PART("RTS0"), &part, &size));

    Com *reader = create(libraries.compiler, &C_CONTAINER_REFLECTION, &I_CONTAINER_REFLECTION), *signature = NULL;
    SHOW("count, unloaded", ASK(reader, 4, &count));
    SHOW("load text", ASK(reader, 3, text));
    SHOW("load", ASK(reader, 3, rooted) | ASK(reader, 4, &count));
    printf("parts:");
    for (uint32_t i = 0, name; i < count; i++) { ASK(reader, 5, i, &name); printf(" %.4s", (char *)&name); }
    putchar('\n');
    SHOW("kind past the end", ASK(reader, 5, count, &size));
    SHOW("find a missing part", ASK(reader, 7, PART("PRIV"), &index));
    SHOW("find", ASK(reader, 7, PART("RTS0"), &index) | ASK(reader, 6, index, &signature));
    SHOW("reflect another part", ASK(reader, 8, index, &I_SHADER_REFLECTION, &blob));
    ASK(reader, 7, PART("DXIL"), &index);
    SHOW("reflect as a library", ASK(reader, 8, index, &I_LIBRARY_REFLECTION, &blob));
    SHOW("reflect", ASK(reader, 8, index, &I_SHADER_REFLECTION, &blob));
    printf("threads: %u\n", CALL(uint32_t, blob, 20, NULL, NULL, NULL));
    release(blob); release(reader);

    Com *builder = create(libraries.compiler, &C_CONTAINER_BUILDER, &I_CONTAINER_BUILDER);
    SHOW("build on text", ASK(builder, 3, text));
    SHOW("build", ASK(builder, 3, rooted));
    SHOW("build twice", ASK(builder, 3, rooted));
    SHOW("add a program", ASK(builder, 4, PART("DXIL"), text));
    SHOW("add twice", ASK(builder, 4, PART("RTS0"), signature));
    SHOW("add private data", ASK(builder, 4, PART("PRIV"), text));
    SHOW("remove the program", ASK(builder, 5, PART("DXIL")));
    SHOW("remove a missing part", ASK(builder, 5, PART("ILDB")));
    SHOW("remove and add", ASK(builder, 5, PART("STAT")) | ASK(builder, 5, PART("RTS0")) | ASK(builder, 4, PART("RTS0"), signature));
    SHOW("serialize", ASK(builder, 6, &result) | ASK(result, 4, &blob));
    SHOW("private data", ASK(utils, 12, (Buffer[]){view(blob)}, PART("PRIV"), &part, &size));
    printf("private data: %d, last: %d\n", size == sizeof PIXEL && !strcmp(part, PIXEL), part + size == (char *)view(blob).start + view(blob).size);
    show_validation("validate what was built", validator, blob, 0);
    release(blob); release(result); release(builder);
    builder = create(libraries.compiler, &C_CONTAINER_BUILDER, &I_CONTAINER_BUILDER);
    SHOW("a root signature that does not fit", ASK(builder, 3, pixel) | ASK(builder, 4, PART("RTS0"), signature) | ASK(builder, 6, &result));
    SHOW("its status", status(result));
    Com *all[] = {result, builder, signature, bare, pixel, rooted, text, validator};
    for (uint32_t i = 0; i < COUNT(all); i++) release(all[i]);
}

// A struct of d3d12shader.h, and what lies behind it. In `fields`, `s` is a string, `w` a word and `-` a word to skip.
typedef struct { uint64_t room[32]; } Desc;

static void show_desc(const char *label, int32_t code, Desc *desc, const char *fields) {
    printf("%s: %08x", label, (unsigned)code);
    for (char *at = (char *)desc; code == 0 && *fields; fields++) {
        if (*fields == 's' || *fields == 'p') at += -(uintptr_t)at % 8;
        if (*fields == 's') printf(" %s", *(char **)at);
        if (*fields == 'w') printf(" %d", *(int32_t *)at);
        if (*fields == 'h') printf(" %x", *(uint16_t *)at);
        at += *fields == 's' || *fields == 'p' ? 8 : 4;
    }
    putchar('\n');
}

static void show_type(Com *type) {
    Desc desc;
    int32_t code = ASK(type, 0, &desc);
    show_desc("    type", code, &desc, "wwwwwwws");
    printf("    type: %d %d %d %08x\n", !CALL(Com *, type, 2, "none"), !CALL(Com *, type, 6), !CALL(char *, type, 3, 99), ASK(type, 4, type));
    uint32_t members = code ? 0 : ((uint32_t *)&desc)[5];
    for (uint32_t i = 0; i < members; i++) {
        printf("    member %s\n", CALL(char *, type, 3, i));
        show_type(CALL(Com *, type, 1, i));
    }
}

// One past the last is asked for too.
static void show_buffer(Com *buffer) {
    Desc desc;
    int32_t code = ASK(buffer, 0, &desc);
    show_desc("buffer", code, &desc, "swwww");
    for (uint32_t i = 0, count = code ? 0 : ((uint32_t *)&desc)[3]; i <= count; i++) {
        Com *variable = CALL(Com *, buffer, 1, i);
        show_desc("  variable", ASK(variable, 0, &desc), &desc, "swwwpwwww");
        printf("  variable: its buffer %d\n", CALL(Com *, variable, 2) == buffer);
        show_type(CALL(Com *, variable, 1));
    }
}

static void reflection(void) {
    Com *result = compile(compiler, PIXEL, WORDS(L"-Tps_6_0", L"-Qstrip_reflect"), NULL), *data = output(result, REFLECTION, &I_BLOB), *shader = NULL;
    Buffer buffer = view(data);
    Desc desc;
    SHOW("reflect as a blob", ASK(utils, 13, &buffer, &I_BLOB, &shader));
    SHOW("reflect text", ASK(utils, 13, (Buffer[]){{PIXEL, sizeof PIXEL, 0}}, &I_SHADER_REFLECTION, &shader));
    SHOW("reflect with a code page", ASK(utils, 13, (Buffer[]){{buffer.start, buffer.size, UTF_8}}, &I_SHADER_REFLECTION, &shader));
    SHOW("reflect the output", ASK(utils, 13, &buffer, &I_SHADER_REFLECTION, &shader));
    release(data); release(result);
    show_desc("shader", ASK(shader, 3, &desc), &desc, "wpwwwww");
    SHOW("shader into null", ASK(shader, 3, NULL));
    for (uint32_t i = 0; i < 5; i++) show_buffer(CALL(Com *, shader, 4, i));
    for (uint32_t i = 0; i < 7; i++) show_desc("binding", ASK(shader, 6, i, &desc), &desc, "swwwwwwwww");
    for (uint32_t i = 0; i < 6; i++) show_desc("input", ASK(shader, 7, i, &desc), &desc, "swwwwhww");
    for (uint32_t i = 0; i < 2; i++) show_desc("output", ASK(shader, 8, i, &desc), &desc, "swwwwhww");
    for (const char **name = (const char *[]){"lights", "View", "tint", "none", NULL}; *name; name++) {
        show_desc("buffer by name", ASK(CALL(Com *, shader, 5, *name), 0, &desc), &desc, "s");
        show_desc("variable by name", ASK(CALL(Com *, shader, 10, *name), 0, &desc), &desc, "s");
        show_desc("binding by name", ASK(shader, 11, *name, &desc), &desc, "s");
    }
    show_desc("level", ASK(shader, 19, &desc), &desc, "w");
    release(shader);

    Com *object = object_of(LIBRARY, WORDS(L"-Tlib_6_3")), *library = NULL;
    SHOW("reflect a library", ASK(utils, 13, (Buffer[]){view(object)}, &I_LIBRARY_REFLECTION, &library));
    show_desc("library", ASK(library, 3, &desc), &desc, "pww");
    for (int i = 0; i < 3; i++) {
        Com *function = CALL(Com *, library, 4, i);
        show_desc("function", ASK(function, 0, &desc), &desc, "wpwww----------------------psw");
        for (uint32_t j = 0; j < 3; j++) show_desc("  binding", ASK(function, 3, j, &desc), &desc, "swwwwwwwww");
        for (uint32_t j = 0; j < 3; j++) show_desc("  buffer", ASK(CALL(Com *, function, 1, j), 0, &desc), &desc, "swwww");
        SHOW("  parameter", ASK(CALL(Com *, function, 6, 0), 0, &desc));
    }
    release(library); release(object);
}

static void debug_information(Libraries libraries) {
    show_result("-Zi", compile(compiler, EMPTY, WORDS(L"-Tcs_6_0", L"-Zi", L"-Fd", L"a.pdb"), NULL));
    show_result("-Zs", compile(compiler, EMPTY, WORDS(L"-Tcs_6_0", L"-Zs", L"-Fd", L"a.pdb"), NULL));
    for (const wchar_t **flag = (const wchar_t *[]){L"-Zi", L"-Zs", NULL}; *flag; flag++) {
        Com *result = compile(compiler, PIXEL, WORDS(L"a.hlsl", L"-E", L"main", L"-T", L"ps_6_0", *flag, L"-Fd", L"a.pdb", L"-D", L"A=2"), NULL);
        Com *pdb = output(result, PDB, &I_BLOB);
        show_origin(libraries, pdb);
        release(pdb); release(result);
    }
    Com *embedded = object_of(PIXEL, WORDS(L"a.hlsl", L"-E", L"main", L"-T", L"ps_6_0", L"-Zi", L"-Qembed_debug", L"-Fd", L"a.pdb")), *text = copy("text", 4, 0);
    show_origin(libraries, embedded);
    show_origin(libraries, text);
    release(embedded); release(text);
}

void probe(Libraries libraries) {
    utils = create(libraries.compiler, &C_UTILS, &I_UTILS);
    compiler = create(libraries.compiler, &C_COMPILER, &I_COMPILER_3);
    creation(libraries);
    blobs(libraries);
    argument_lists();
    compiles();
    containers(libraries);
    reflection();
    debug_information(libraries);
    release(compiler);
    release(utils);
}

// Calls each method with nothing but zeros, on which Microsoft's would often crash.
void nulls(Libraries libraries) {
    struct { const Id *class, *interface; int methods; } all[] = {
        {&C_COMPILER, &I_COMPILER_2, 4}, {&C_COMPILER, &I_COMPILER_3, 2}, {&C_COMPILER, &I_VERSION_INFO_2, 3}, {&C_COMPILER, &I_VERSION_INFO_3, 1},
        {&C_UTILS, &I_UTILS, 13}, {&C_UTILS, &I_LIBRARY, 10}, {&C_VALIDATOR, &I_VALIDATOR_2, 2}, {&C_CONTAINER_BUILDER, &I_CONTAINER_BUILDER, 4},
        {&C_PDB_UTILS, &I_PDB_UTILS_2, 23},
    };
    for (uint32_t i = 0; i < COUNT(all); i++) {
        Com *object = create(libraries.compiler, all[i].class, all[i].interface);
        for (int method = 0; method < all[i].methods; method++) {
            int32_t code = ASK(object, 3 + method, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
            // `E_FAIL` is what a panic becomes.
            REQUIRE(code < 0 && code != (int32_t)0x80004005);
        }
        release(object);
    }
}
