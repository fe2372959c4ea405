// compile: lib_6_8
// A work graph with each kind of launch, input and output.
struct Job { uint3 grid : SV_DispatchGrid; float weight; };
struct Item { uint key; float2 place; };
struct [NodeTrackRWInputSharing] Tally { uint count; };

RWByteAddressBuffer results : register(u0);
Texture2D<float> heights : register(t0);
SamplerState smooth : register(s0);
groupshared uint votes[8];

[Shader("node")] [NodeLaunch("broadcasting")] [NodeMaxDispatchGrid(4, 4, 1)] [NumThreads(8, 1, 1)] [NodeIsProgramEntry]
void spread(DispatchNodeInputRecord<Job> job, uint id : SV_DispatchThreadID,
            [MaxRecords(8)] [NodeArraySize(3)] [AllowSparseNodes] NodeOutputArray<Item> gather,
            [MaxRecordsSharedWith(gather)] [NodeID("last", 2)] EmptyNodeOutput done) {
    ThreadNodeOutputRecords<Item> item = gather[id % 3].GetThreadNodeOutputRecords(gather[1].IsValid());
    item.Get().key = id;
    item.Get().place = heights.Sample(smooth, job.Get().weight * id);
    item.OutputComplete();
    done.GroupIncrementOutputCount(1);
}

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(8, 1, 1)] [NodeLocalRootArgumentsTableIndex(5)] [WaveSize(16, 64)]
void gather([MaxRecords(8)] RWGroupNodeInputRecords<Item> items, uint index : SV_GroupIndex,
            [MaxRecords(1)] NodeOutput<Tally> count) {
    votes[index] = index < items.Count() ? items[index].key : 0;
    InterlockedAdd(items[0].key, 2);
    Barrier(items, GROUP_SCOPE | GROUP_SYNC);
    GroupNodeOutputRecords<Tally> tally = count.GetGroupNodeOutputRecords(1);
    tally.Get().count = votes[7 - index];
    tally.OutputComplete();
}

[Shader("node")] [NodeLaunch("broadcasting")] [NodeDispatchGrid(2, 1, 1)] [NumThreads(1, 1, 1)]
void count(globallycoherent RWDispatchNodeInputRecord<Tally> tally) {
    InterlockedAdd(tally.Get().count, 1);
    Barrier(NODE_INPUT_MEMORY, DEVICE_SCOPE);
    if (tally.FinishedCrossGroupSharing()) results.Store(0, tally.Get().count);
}

[Shader("node")] [NodeLaunch("thread")] [NodeMaxRecursionDepth(3)] [NodeShareInputOf("gather", 1)]
void again(ThreadNodeInputRecord<Item> item) {
    results.Store(4, item.Get().key + GetRemainingRecursionLevels());
}
