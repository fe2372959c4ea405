// The start of a draw is a feature.
// dxc: -T vs_6_8
// has: extended-command-info
int main(int start : SV_StartVertexLocation) : A { return start; }
