// A later function of a library may read what an earlier one stores.
// dxc: -T lib_6_3
// has: store i32
groupshared uint kept;
export void put(uint x) { kept = x; }
export uint take() { return kept; }
