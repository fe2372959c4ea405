// Runs one dispatch or draw through libvkd3d's Direct3D 12 API, and prints what it wrote. See README.md.
#define COBJMACROS
#define INITGUID
#define WIDL_C_INLINE_WRAPPERS
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vkd3d_utils.h>

enum { MAX_VIEWS = 16, TARGET_SIZE = 8, TEXTURE_SIZE = 4, PITCH = D3D12_TEXTURE_DATA_PITCH_ALIGNMENT };

#define CHECK(call) require(SUCCEEDED(call), #call)

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

struct view {
    char class;
    unsigned number;
    char kind[16];
    unsigned stride;
    D3D12_SHADER_BYTECODE contents;
    ID3D12Resource *resource;
};

struct job {
    D3D12_SHADER_BYTECODE cs, vs, hs, ds, gs, ps;
    // Thread groups, or vertices.
    unsigned count;
    unsigned topology;
    struct view views[MAX_VIEWS];
    unsigned view_count;
};

static ID3D12Device *device;
static ID3D12GraphicsCommandList *list;

static D3D12_SHADER_BYTECODE read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, path);
    size_t size = ftell(file);
    void *bytes = malloc(size);
    rewind(file);
    require(fread(bytes, 1, size, file) == size, path);
    fclose(file);
    return (D3D12_SHADER_BYTECODE){bytes, size};
}

static void read_word(struct job *job, const char *word) {
    const char *names[] = {"cs=", "vs=", "hs=", "ds=", "gs=", "ps="}, *value = strchr(word, '=');
    D3D12_SHADER_BYTECODE *shaders[] = {&job->cs, &job->vs, &job->hs, &job->ds, &job->gs, &job->ps};
    require(value, word);
    for (int i = 0; i < 6; i++) {
        if (strncmp(word, names[i], 3) == 0) {
            *shaders[i] = read_file(value + 1);
            return;
        }
    }
    if (sscanf(word, "count=%u", &job->count) == 1 || sscanf(word, "topology=%u", &job->topology) == 1) return;
    require(job->view_count < MAX_VIEWS, word);
    struct view *view = &job->views[job->view_count++];
    require(sscanf(word, "%c%u:%15[a-z]%u", &view->class, &view->number, view->kind, &view->stride) >= 3, word);
    view->contents = read_file(value + 1);
}

static void *map(ID3D12Resource *buffer) {
    void *bytes;
    CHECK(ID3D12Resource_Map(buffer, 0, NULL, &bytes));
    return bytes;
}

static ID3D12Resource *create(D3D12_HEAP_PROPERTIES heap, D3D12_RESOURCE_DESC shape, D3D12_RESOURCE_STATES state) {
    ID3D12Resource *resource;
    shape.DepthOrArraySize = shape.MipLevels = shape.SampleDesc.Count = 1;
    CHECK(ID3D12Device_CreateCommittedResource(device, &heap, 0, &shape, state, NULL, &IID_ID3D12Resource, (void **)&resource));
    return resource;
}

// Both the processor and the device can read and write it.
static ID3D12Resource *create_buffer(size_t size) {
    D3D12_HEAP_PROPERTIES heap = {D3D12_HEAP_TYPE_CUSTOM, D3D12_CPU_PAGE_PROPERTY_WRITE_BACK, D3D12_MEMORY_POOL_L0};
    D3D12_RESOURCE_DESC shape = {
        .Dimension = D3D12_RESOURCE_DIMENSION_BUFFER, .Width = (size + 255) / 256 * 256, .Height = 1,
        .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR, .Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS};
    return create(heap, shape, D3D12_RESOURCE_STATE_COMMON);
}

static ID3D12Resource *create_texture(DXGI_FORMAT format, unsigned size, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state) {
    D3D12_RESOURCE_DESC shape = {
        .Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D, .Width = size, .Height = size, .Format = format, .Flags = flags};
    return create((D3D12_HEAP_PROPERTIES){D3D12_HEAP_TYPE_DEFAULT}, shape, state);
}

static void transition(ID3D12Resource *resource, D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after) {
    D3D12_RESOURCE_BARRIER barrier = {.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION, .Transition = {resource, 0, before, after}};
    ID3D12GraphicsCommandList_ResourceBarrier(list, 1, &barrier);
}

static D3D12_TEXTURE_COPY_LOCATION in_buffer(ID3D12Resource *buffer, DXGI_FORMAT format, unsigned size) {
    return (D3D12_TEXTURE_COPY_LOCATION){
        buffer, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT, .PlacedFootprint = {0, {format, size, size, 1, PITCH}}};
}

static void bind_texture(struct view *view, D3D12_CPU_DESCRIPTOR_HANDLE slot) {
    const size_t row = TEXTURE_SIZE * sizeof(float);
    require(view->class == 't' && view->contents.BytecodeLength == TEXTURE_SIZE * row, "a texture is 16 floats in a t register");
    ID3D12Resource *staging = create_buffer(TEXTURE_SIZE * PITCH);
    char *rows = map(staging);
    for (int y = 0; y < TEXTURE_SIZE; y++) memcpy(rows + y * PITCH, (const char *)view->contents.pShaderBytecode + y * row, row);
    view->resource = create_texture(DXGI_FORMAT_R32_FLOAT, TEXTURE_SIZE, 0, D3D12_RESOURCE_STATE_COPY_DEST);
    D3D12_TEXTURE_COPY_LOCATION to = {view->resource}, from = in_buffer(staging, DXGI_FORMAT_R32_FLOAT, TEXTURE_SIZE);
    ID3D12GraphicsCommandList_CopyTextureRegion(list, &to, 0, 0, 0, &from, NULL);
    transition(view->resource, D3D12_RESOURCE_STATE_COPY_DEST,
               D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE);
    ID3D12Device_CreateShaderResourceView(device, view->resource, NULL, slot);
}

static void bind_buffer(struct view *view, D3D12_CPU_DESCRIPTOR_HANDLE slot) {
    size_t size = view->contents.BytecodeLength;
    view->resource = create_buffer(size);
    memcpy(map(view->resource), view->contents.pShaderBytecode, size);
    if (view->class == 'b') {
        D3D12_CONSTANT_BUFFER_VIEW_DESC constants = {ID3D12Resource_GetGPUVirtualAddress(view->resource), (size + 255) / 256 * 256};
        ID3D12Device_CreateConstantBufferView(device, &constants, slot);
        return;
    }
    bool is_raw = strcmp(view->kind, "raw") == 0;
    require(is_raw || view->stride || strcmp(view->kind, "typed") == 0, view->kind);
    DXGI_FORMAT format = is_raw ? DXGI_FORMAT_R32_TYPELESS : view->stride ? DXGI_FORMAT_UNKNOWN : DXGI_FORMAT_R32_UINT;
    unsigned elements = size / (view->stride ? view->stride : 4);
    if (view->class == 'u') {
        D3D12_UNORDERED_ACCESS_VIEW_DESC shape = {
            format, D3D12_UAV_DIMENSION_BUFFER, .Buffer = {0, elements, view->stride, 0, is_raw ? D3D12_BUFFER_UAV_FLAG_RAW : 0}};
        // Every structured buffer has a counter, which starts at zero.
        ID3D12Resource *counter = view->stride ? create_buffer(4) : NULL;
        if (counter) memset(map(counter), 0, 4);
        ID3D12Device_CreateUnorderedAccessView(device, view->resource, counter, &shape, slot);
    } else {
        D3D12_SHADER_RESOURCE_VIEW_DESC shape = {
            format, D3D12_SRV_DIMENSION_BUFFER, D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
            .Buffer = {0, elements, view->stride, is_raw ? D3D12_BUFFER_SRV_FLAG_RAW : 0}};
        ID3D12Device_CreateShaderResourceView(device, view->resource, &shape, slot);
    }
}

// Gives the start of the one descriptor table.
static D3D12_GPU_DESCRIPTOR_HANDLE bind_views(struct job *job) {
    D3D12_DESCRIPTOR_HEAP_DESC shape = {D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, MAX_VIEWS, D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE};
    ID3D12DescriptorHeap *heap;
    CHECK(ID3D12Device_CreateDescriptorHeap(device, &shape, &IID_ID3D12DescriptorHeap, (void **)&heap));
    D3D12_CPU_DESCRIPTOR_HANDLE slot = ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(heap);
    for (struct view *view = job->views; view < job->views + job->view_count; view++) {
        (strcmp(view->kind, "texture") == 0 ? bind_texture : bind_buffer)(view, slot);
        slot.ptr += ID3D12Device_GetDescriptorHandleIncrementSize(device, shape.Type);
    }
    ID3D12GraphicsCommandList_SetDescriptorHeaps(list, 1, &heap);
    return ID3D12DescriptorHeap_GetGPUDescriptorHandleForHeapStart(heap);
}

static ID3D12RootSignature *create_root_signature(const struct job *job) {
    D3D12_DESCRIPTOR_RANGE ranges[MAX_VIEWS];
    for (unsigned i = 0; i < job->view_count; i++) {
        const struct view *view = &job->views[i];
        D3D12_DESCRIPTOR_RANGE_TYPE type = view->class == 'b'   ? D3D12_DESCRIPTOR_RANGE_TYPE_CBV
                                           : view->class == 'u' ? D3D12_DESCRIPTOR_RANGE_TYPE_UAV
                                                                : D3D12_DESCRIPTOR_RANGE_TYPE_SRV;
        ranges[i] = (D3D12_DESCRIPTOR_RANGE){type, 1, view->number, 0, i};
    }
    D3D12_ROOT_PARAMETER table = {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {job->view_count, ranges}};
    const D3D12_TEXTURE_ADDRESS_MODE clamp = D3D12_TEXTURE_ADDRESS_MODE_CLAMP;
    D3D12_STATIC_SAMPLER_DESC sampler = {D3D12_FILTER_MIN_MAG_MIP_POINT, clamp, clamp, clamp};
    D3D12_ROOT_SIGNATURE_DESC shape = {1, &table, 1, &sampler};
    ID3DBlob *blob;
    CHECK(D3D12SerializeRootSignature(&shape, D3D_ROOT_SIGNATURE_VERSION_1_0, &blob, NULL));
    ID3D12RootSignature *signature;
    CHECK(ID3D12Device_CreateRootSignature(device, 0, ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob),
                                           &IID_ID3D12RootSignature, (void **)&signature));
    return signature;
}

static void dispatch(struct job *job) {
    D3D12_COMPUTE_PIPELINE_STATE_DESC shape = {create_root_signature(job), job->cs};
    ID3D12PipelineState *pipeline;
    CHECK(ID3D12Device_CreateComputePipelineState(device, &shape, &IID_ID3D12PipelineState, (void **)&pipeline));
    ID3D12GraphicsCommandList_SetPipelineState(list, pipeline);
    ID3D12GraphicsCommandList_SetComputeRootSignature(list, shape.pRootSignature);
    ID3D12GraphicsCommandList_SetComputeRootDescriptorTable(list, 0, bind_views(job));
    ID3D12GraphicsCommandList_Dispatch(list, job->count, 1, 1);
}

static D3D12_PRIMITIVE_TOPOLOGY_TYPE topology_type(const struct job *job) {
    if (job->hs.BytecodeLength) return D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH;
    switch (job->topology) {
        case D3D_PRIMITIVE_TOPOLOGY_POINTLIST: return D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT;
        case D3D_PRIMITIVE_TOPOLOGY_LINELIST: return D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE;
        default: return D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
    }
}

// Gives the buffer that will hold the picture.
static ID3D12Resource *draw(struct job *job) {
    const DXGI_FORMAT format = DXGI_FORMAT_R32G32B32A32_FLOAT;
    D3D12_GRAPHICS_PIPELINE_STATE_DESC shape = {
        .pRootSignature = create_root_signature(job), .VS = job->vs, .HS = job->hs, .DS = job->ds, .GS = job->gs, .PS = job->ps,
        .BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL, .SampleMask = ~0u,
        .RasterizerState = {D3D12_FILL_MODE_SOLID, D3D12_CULL_MODE_NONE, .DepthClipEnable = TRUE},
        .PrimitiveTopologyType = topology_type(job), .NumRenderTargets = 1, .RTVFormats = {format}, .SampleDesc.Count = 1};
    ID3D12PipelineState *pipeline;
    CHECK(ID3D12Device_CreateGraphicsPipelineState(device, &shape, &IID_ID3D12PipelineState, (void **)&pipeline));

    ID3D12Resource *target = create_texture(format, TARGET_SIZE, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, D3D12_RESOURCE_STATE_RENDER_TARGET);
    ID3D12DescriptorHeap *heap;
    CHECK(ID3D12Device_CreateDescriptorHeap(device, &((D3D12_DESCRIPTOR_HEAP_DESC){D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1}),
                                            &IID_ID3D12DescriptorHeap, (void **)&heap));
    D3D12_CPU_DESCRIPTOR_HANDLE view = ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(heap);
    ID3D12Device_CreateRenderTargetView(device, target, NULL, view);

    ID3D12GraphicsCommandList_SetPipelineState(list, pipeline);
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(list, shape.pRootSignature);
    ID3D12GraphicsCommandList_SetGraphicsRootDescriptorTable(list, 0, bind_views(job));
    ID3D12GraphicsCommandList_ClearRenderTargetView(list, view, (float[]){-1, -1, -1, -1}, 0, NULL);
    ID3D12GraphicsCommandList_OMSetRenderTargets(list, 1, &view, FALSE, NULL);
    ID3D12GraphicsCommandList_RSSetViewports(list, 1, &(D3D12_VIEWPORT){0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1});
    ID3D12GraphicsCommandList_RSSetScissorRects(list, 1, &(D3D12_RECT){0, 0, TARGET_SIZE, TARGET_SIZE});
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(list, job->topology);
    ID3D12GraphicsCommandList_DrawInstanced(list, job->count, 1, 0, 0);

    ID3D12Resource *picture = create_buffer(TARGET_SIZE * PITCH);
    D3D12_TEXTURE_COPY_LOCATION to = in_buffer(picture, format, TARGET_SIZE), from = {target};
    transition(target, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_COPY_SOURCE);
    ID3D12GraphicsCommandList_CopyTextureRegion(list, &to, 0, 0, 0, &from, NULL);
    return picture;
}

static void begin_commands(void) {
    CHECK(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device));
    const D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT;
    ID3D12CommandAllocator *allocator;
    CHECK(ID3D12Device_CreateCommandAllocator(device, type, &IID_ID3D12CommandAllocator, (void **)&allocator));
    CHECK(ID3D12Device_CreateCommandList(device, 0, type, allocator, NULL, &IID_ID3D12GraphicsCommandList, (void **)&list));
}

static void finish_commands(void) {
    ID3D12CommandQueue *queue;
    ID3D12Fence *fence;
    CHECK(ID3D12Device_CreateCommandQueue(device, &(D3D12_COMMAND_QUEUE_DESC){0}, &IID_ID3D12CommandQueue, (void **)&queue));
    CHECK(ID3D12Device_CreateFence(device, 0, 0, &IID_ID3D12Fence, (void **)&fence));
    CHECK(ID3D12GraphicsCommandList_Close(list));
    ID3D12CommandQueue_ExecuteCommandLists(queue, 1, (ID3D12CommandList **)&list);
    CHECK(ID3D12CommandQueue_Signal(queue, fence, 1));
    // Without an event, this waits.
    CHECK(ID3D12Fence_SetEventOnCompletion(fence, 1, NULL));
}

static void print_words(const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) printf(" %u", words[i]);
}

int main(int count, char **words) {
    static struct job job = {.count = 1, .topology = D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST};
    for (int i = 1; i < count; i++) read_word(&job, words[i]);
    require(job.view_count > 0, "a job has at least one resource");
    begin_commands();
    ID3D12Resource *picture = NULL;
    if (job.cs.BytecodeLength) dispatch(&job);
    else picture = draw(&job);
    finish_commands();

    for (const struct view *view = job.views; view < job.views + job.view_count; view++) {
        if (view->class != 'u') continue;
        printf("u%u", view->number);
        print_words(map(view->resource), view->contents.BytecodeLength / 4);
        printf("\n");
    }
    if (picture) {
        printf("target");
        for (int y = 0; y < TARGET_SIZE; y++) print_words((uint32_t *)map(picture) + y * PITCH / 4, 4 * TARGET_SIZE);
        printf("\n");
    }
    // The device's threads still run, so the libraries' destructors must not.
    fflush(stdout);
    _Exit(0);
}
