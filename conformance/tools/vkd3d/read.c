// Translates containers to SPIR-V. Prints ok, failed or crashed for each, then vkd3d's messages, indented.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vkd3d_shader.h>

static int translate(const char *path) {
    static char bytes[1 << 26];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    struct vkd3d_shader_compile_option features = {
        VKD3D_SHADER_COMPILE_OPTION_FEATURE,
        VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 | VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64 |
            VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS};
    enum vkd3d_shader_spirv_extension extensions[] = {
        VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION,
        VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING,
        VKD3D_SHADER_SPIRV_EXTENSION_EXT_STENCIL_EXPORT,
        VKD3D_SHADER_SPIRV_EXTENSION_EXT_VIEWPORT_INDEX_LAYER,
        VKD3D_SHADER_SPIRV_EXTENSION_EXT_FRAGMENT_SHADER_INTERLOCK};
    struct vkd3d_shader_spirv_target_info target = {
        .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
        .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1,
        .extensions = extensions,
        .extension_count = sizeof extensions / sizeof *extensions};
    struct vkd3d_shader_compile_info job = {
        .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
        .next = &target,
        .source = {bytes, size},
        .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL,
        .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
        .options = &features,
        .option_count = 1,
        .log_level = VKD3D_SHADER_LOG_WARNING};
    struct vkd3d_shader_code spirv;
    char *messages = NULL;
    int failed = vkd3d_shader_compile(&job, &spirv, &messages) < 0;
    printf("%s\t%s\n", failed ? "failed" : "ok", path);
    for (char *line = messages ? strtok(messages, "\n") : NULL; line; line = strtok(NULL, "\n")) printf("    %s\n", line);
    return failed;
}

int main(int count, char **paths) {
    int failed = 0;
    for (int i = 1, status; i < count; i++) {
        fflush(stdout);
        // Each file has a process of its own, which ends after a minute of processor time.
        if (fork() == 0) {
            setrlimit(RLIMIT_CPU, &(struct rlimit){60, 60});
            exit(translate(paths[i]));
        }
        if (wait(&status) < 0) return 2;
        if (WIFSIGNALED(status)) printf("crashed\t%s\n", paths[i]);
        failed |= status != 0;
    }
    return failed;
}
