// A large negative number must not cancel the root of its square.
#version 450
layout(std430, binding = 0) buffer Result { int result[]; };
void main() {
    for (int i = 0; i < 4; i++) result[i] = int(round(100 * asinh(float(result[i]))));
}
