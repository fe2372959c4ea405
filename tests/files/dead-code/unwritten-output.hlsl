// An output is not written from a variable that never was.
// dxc: -T vs_6_0
// lacks: (?s); StoreOutput.*; StoreOutput
struct Out { float written : A; float2 never : B; };
Out main() { Out result; result.written = 1; return result; }
