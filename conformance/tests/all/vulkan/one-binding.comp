// Blocks that have one binding are views of one buffer.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 0) coherent buffer Pairs { uvec2 pairs[]; };
layout(binding = 1) uniform Short { uint first; };
layout(binding = 1) uniform Long { uvec4 rows[2]; };
void main() {
    words[3] = first;
    pairs[0] = pairs[1] + rows[1].xy;
}
