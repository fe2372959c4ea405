// dxc: -T vs_6_0
// error: a variable indexes must be declared with its length
// error: has not been declared with its length
// error: `early` has been indexed with 3 already
#version 450
void main() {
    for (int i = 0; i < 4; i++) gl_ClipDistance[i] = 1;
    float early[];
    early[3] = early.length();
    early[3] = 0;
    float early[2];
}
