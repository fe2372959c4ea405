// What the interfaces that PIX is built on say of a PDB or a container.
#include "client.h"

static const Id I_OPTIMIZER = {0x25740e2e, 0x9cba, 0x401b, "\x91\x19\x4f\xb4\x2f\x39\xf2\x70"};
static const Id I_DATA_SOURCE = {0x79f1bb5f, 0xb66e, 0x48e5, "\xb6\xa9\x15\x45\xc3\x23\xca\x3d"};
static const Id I_PIX_FACTORY = {0x9c2a040d, 0x8068, 0x44ec, "\x8c\x68\x8b\xfe\xf1\xb4\x37\x89"};
static const Id I_PIX_ARRAY = {0x9ba0d9d3, 0x457b, 0x426f, "\x80\x19\x9f\x38\x49\x98\x2a\xa2"};
static const Id I_PIX_STRUCT = {0x24c08c44, 0x684b, 0x4b1c, "\xb4\x1b\xf8\x77\x23\x83\xd0\x74"};
static const Id C_OPTIMIZER = {0xae2cd79f, 0xcc22, 0x453f, "\x9b\x6b\xb1\x24\xe7\xa5\x20\x4c"};
static const Id C_DATA_SOURCE = {0xcd1f6b73, 0x2ab0, 0x484d, "\x8e\xdc\xeb\xe7\xa4\x3c\xa0\x9f"};

static void print_name(const char *before, int32_t code, Com **blob) {
    printf("%s", before);
    if (code == 0 && *blob) print_wide(CALL(wchar_t *, *blob, 6));
    if (code == 0) release(*blob);
    *blob = NULL;
}

static void print_bytes(const char *before, int32_t code, Com **blob) {
    printf("%s", before);
    for (size_t at = 0; code == 0 && *blob && at < view(*blob).size; at++) printf("%02x", ((unsigned char *)view(*blob).start)[at]);
    if (code == 0) release(*blob);
    *blob = NULL;
}

void show_origin(Libraries libraries, Com *file) {
    Com *pdb = create(libraries.compiler, &C_PDB_UTILS, &I_PDB_UTILS_2), *blob = NULL;
    uint32_t count = 0;
    printf("load\t%08x\n", ASK(pdb, 3, file));
    for (uint32_t i = 0; ASK(pdb, 4, &count) == 0 && i < count; i++) {
        uint32_t sum = 0;
        print_name("source\t", ASK(pdb, 6, i, &blob), &blob);
        REQUIRE(ASK(pdb, 5, i, &blob) == 0);
        for (size_t at = 0; at < view(blob).size; at++) sum = 31 * sum + ((unsigned char *)view(blob).start)[at];
        printf("\t%u\t%08x\n", (unsigned)view(blob).size, sum);
        release(blob);
        blob = NULL;
    }
    struct { const char *name; int place; } lists[] = {{"flag\t", 9}, {"argument\t", 11}, {"define\t", 15}};
    for (uint32_t list = 0; list < COUNT(lists); list++) {
        for (uint32_t i = 0; ASK(pdb, lists[list].place, &count) == 0 && i < count; i++) {
            print_name(lists[list].name, ASK(pdb, lists[list].place + 1, i, &blob), &blob);
            putchar('\n');
        }
    }
    print_name("profile\t", ASK(pdb, 17, &blob), &blob);
    print_name("\nentry\t", ASK(pdb, 18, &blob), &blob);
    print_name("\nmain\t", ASK(pdb, 19, &blob), &blob);
    print_bytes("\nhash\t", ASK(pdb, 20, &blob), &blob);
    print_name("\nname\t", ASK(pdb, 21, &blob), &blob);
    printf("\nfull\t%d\n", CALL(Bool, pdb, 26));
    release(pdb);
}

// Null if the passes fail.
static Com *optimize(Com *optimizer, Com *module, const wchar_t **passes, uint32_t count, Com **report) {
    Com *changed = NULL;
    return ASK(optimizer, 5, module, passes, count, &changed, report) == 0 ? changed : NULL;
}

// How many scalars of a variable have a register.
static uint32_t stored_scalars(Com *storage) {
    Com *declared = NULL, *type = NULL, *kind = NULL, *part = NULL, *field = NULL;
    uint32_t count = 0, sum = 0, number;
    wchar_t *name;
    if (ASK(storage, 7, &declared) != 0 || ASK(declared, 5, &type) < 0) return 0;
    if (ASK(type, 0, &I_PIX_ARRAY, &kind) == 0) {
        ASK(kind, 6, &count);
        for (uint32_t i = 0; i < count && i < 64; i++) if (ASK(storage, 4, i, &part) == 0) sum += stored_scalars(part);
    } else if (ASK(type, 0, &I_PIX_STRUCT, &kind) == 0) {
        ASK(kind, 6, &count);
        for (uint32_t i = 0; i < count; i++) {
            if (ASK(kind, 7, i, &field) == 0 && ASK(field, 3, &name) == 0 && ASK(storage, 3, name, &part) == 0) sum += stored_scalars(part);
        }
    } else {
        sum = ASK(storage, 5, &number) == 0;
    }
    return sum;
}

static void show_variables(Com *info, uint32_t offset, const wchar_t *function) {
    static struct { wchar_t *function, *name; } seen[1 << 14];
    static uint32_t seen_count;
    Com *live = NULL, *variable = NULL, *type = NULL, *storage = NULL;
    uint32_t count = 0;
    // For some instructions of either compiler, it succeeds and gives nothing.
    if (ASK(info, 3, offset, &live) != 0 || !live) return;
    ASK(live, 3, &count);
    for (uint32_t i = 0; i < count; i++) {
        wchar_t *name, *type_name = NULL;
        uint32_t at = 0, bits = 0;
        REQUIRE(ASK(live, 4, i, &variable) == 0 && ASK(variable, 3, &name) == 0);
        const wchar_t *owner = wcsncmp(name, L"global.", 7) ? function : L"";
        while (at < seen_count && (wcscmp(seen[at].name, name) || wcscmp(seen[at].function, owner))) at++;
        if (at < seen_count) continue;
        REQUIRE(seen_count++ < COUNT(seen));
        seen[at].function = wcsdup(owner);
        seen[at].name = name;
        if (ASK(variable, 4, &type) == 0) { ASK(type, 3, &type_name); ASK(type, 4, &bits); }
        printf("variable\t"); print_wide(owner); putchar('\t'); print_wide(name); putchar('\t'); print_wide(type_name);
        printf("\t%u\t%u\n", bits, ASK(variable, 5, &storage) == 0 ? stored_scalars(storage) : 0);
    }
    release(live);
}

// Prints each line that an instruction starts, with its function and depth, and each variable that is live at an instruction.
static void show_code(Libraries libraries, Com *utils, Com *annotated, uint32_t instructions) {
    Com *stream = NULL, *source = create(libraries.compiler, &C_DATA_SOURCE, &I_DATA_SOURCE), *session = NULL, *factory = NULL, *info = NULL;
    REQUIRE(ASK(utils, 8, annotated, &stream) == 0 && ASK(source, 7, stream) == 0 && ASK(source, 8, &session) == 0);
    REQUIRE(ASK(session, 0, &I_PIX_FACTORY, &factory) == 0 && ASK(factory, 3, &info) == 0);
    puts("pass\tsession");
    fflush(stdout);
    uint32_t last[2] = {0, 0};
    for (uint32_t offset = 0; offset < instructions; offset++) {
        Com *places = NULL, *offsets = NULL;
        wchar_t *file, *function;
        uint32_t depth = 0;
        if (ASK(info, 8, offset, &places) != 0 || CALL(uint32_t, places, 3) == 0) continue;
        uint32_t line = CALL(uint32_t, places, 4, 0);
        ASK(info, 6, offset, &depth);
        if (ASK(places, 6, 0, &file) != 0 || ASK(info, 5, offset, &function) != 0) continue;
        show_variables(info, offset, function);
        if (line == last[0] && depth == last[1]) continue;
        last[0] = line;
        last[1] = depth;
        int has_breakpoint = ASK(info, 7, file, line, 0, &offsets) == 0 && CALL(uint32_t, offsets, 3) > 0;
        printf("line\t"); print_wide(file); printf("\t%u\t", line); print_wide(function); printf("\t%u\t%d\n", depth, has_breakpoint);
    }
}

static void show_passes(Com *optimizer, Com *annotated, const char *profile) {
    const wchar_t *passes[] = {
        L"-hlsl-dxil-pix-shader-access-instrumentation,config=U0:0:10i0;U0:1:2i0;.0;0;0.",
        L"-hlsl-dxil-non-uniform-resource-index-instrumentation",
        L"-hlsl-dxil-debug-instrumentation,UAVSize=1048576",
        L"-hlsl-dxil-force-early-z",
        L"-hlsl-dxil-remove-discards",
        L"-hlsl-dxil-reduce-msaa-to-single",
        L"-hlsl-dxil-constantColor",
        L"-hlsl-dxil-add-pixel-hit-instrmentation,rt-width=16,num-pixels=64",
        L"-hlsl-dxil-pix-dxr-invocations-log,maxNumEntriesInLog=24",
        L"-hlsl-dxil-pix-meshshader-output-instrumentation,expand-payload=1,UAVSize=8192",
        L"-hlsl-dxil-PIX-add-tid-to-as-payload,dispatchArgY=1,dispatchArgZ=2",
    };
    const char *stages[] = {"", "", "", "ps_", "ps_", "ps_", "ps_", "ps_", "lib_", "ms_", "as_"};
    for (uint32_t i = 0; i < COUNT(passes); i++) {
        Com *report = NULL;
        fflush(stdout);
        if (strncmp(profile, stages[i], strlen(stages[i])) != 0) continue;
        if (!optimize(optimizer, annotated, (const wchar_t *[]){L"-opt-mod-passes", passes[i], L"-hlsl-dxilemit"}, 3, &report)) continue;
        printf("pass\t"); print_wide(passes[i]); putchar('\n');
    }
}

void debug(Libraries libraries, const char *name, const char *profile) {
    wchar_t path[4096];
    mbstowcs(path, name, COUNT(path));
    Com *utils = create(libraries.compiler, &C_UTILS, &I_UTILS), *file = NULL, *program = NULL, *report = NULL;
    Com *parts = create(libraries.compiler, &C_CONTAINER_REFLECTION, &I_CONTAINER_REFLECTION);
    uint32_t index;
    REQUIRE(ASK(utils, 7, path, NULL, &file) == 0);
    show_origin(libraries, file);
    fflush(stdout);
    REQUIRE(ASK(parts, 3, file) == 0);
    if (ASK(parts, 7, *(const uint32_t *)"ILDB", &index) != 0) return;
    REQUIRE(ASK(parts, 6, index, &program) == 0);
    Com *optimizer = create(libraries.compiler, &C_OPTIMIZER, &I_OPTIMIZER);
    const wchar_t *annotate[] = {L"-opt-mod-passes", L"-dxil-dbg-value-to-dbg-declare", L"-dxil-annotate-with-virtual-regs"};
    Com *annotated = optimize(optimizer, program, annotate, COUNT(annotate), &report);
    REQUIRE(annotated);
    puts("pass\tannotation");
    fflush(stdout);
    const char *count = strstr(view(report).start, "InstructionCount:");
    REQUIRE(count);
    show_passes(optimizer, annotated, profile);
    // This comes last, since on the largest shaders it outlasts the caller's patience.
    show_code(libraries, utils, annotated, atoi(count + strlen("InstructionCount:")));
}
