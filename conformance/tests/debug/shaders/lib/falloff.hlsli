#define SQUARE(x) ((x) * (x))

float falloff(float distance) {
    float near = max(distance, 0.1);
    return 1 / SQUARE(near);
}
