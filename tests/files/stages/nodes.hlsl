// The three launches of a node, with each kind of input and output.
// dxc: -T lib_6_8
struct Header { uint tag; uint2 grid : SV_DispatchGrid; };
struct [NodeTrackRWInputSharing] Tile : Header { uint done; float2x3 transform; bool is_visible; };
struct Job { uint n; };
RWByteAddressBuffer result;

void send(NodeOutput<Job> output, uint n) {
    ThreadNodeOutputRecords<Job> record = output.GetThreadNodeOutputRecords(1);
    record.Get().n = n;
    record.OutputComplete();
}

[Shader("node")] [NodeMaxDispatchGrid(8, 8, 1)] [NumThreads(4, 1, 1)] [NodeIsProgramEntry]
void Spread(
    [MaxRecords(4)] [NodeID("Gather", 1)] NodeOutput<Job> jobs,
    globallycoherent RWDispatchNodeInputRecord<Tile> tile,
    [MaxRecordsSharedWith(jobs)] [UnboundedSparseNodes] NodeOutputArray<Job> Leaf,
    uint thread : SV_DispatchThreadID
) {
    InterlockedAdd(tile.Get().done, tile.Get().is_visible);
    Barrier(tile, DEVICE_SCOPE);
    send(jobs, tile.Get().transform[1][2]);
    if (tile.FinishedCrossGroupSharing() && Leaf[thread].IsValid()) result.Store(0, tile.Get().done);
}

[Shader("node")] [NodeLaunch("coalescing")] [NodeID("Gather", 1)] [NumThreads(8, 1, 1)]
void Gather([MaxRecords(8)] GroupNodeInputRecords<Job> jobs, uint thread : SV_GroupIndex, [MaxRecords(1)] EmptyNodeOutput Tally) {
    if (thread < jobs.Count()) result.Store(4 * thread, jobs[thread].n);
    Tally.GroupIncrementOutputCount(1);
}

[Shader("node")] [NodeLaunch("thread")] [NodeMaxRecursionDepth(3)] [NodeLocalRootArgumentsTableIndex(2)]
void Leaf(ThreadNodeInputRecord<Job> job, [MaxRecords(1)] NodeOutput<Job> Leaf) {
    send(Leaf, job.Get().n + GetRemainingRecursionLevels());
}
