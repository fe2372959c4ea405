// Roots of doubles have a double's precision and range.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Numbers { double two, large, small, nine, zero, negative, infinite; };
layout(binding = 1) buffer Results { double results[13]; };
void main() {
    dvec3 far = dvec3(3, 4, 12) * sqrt(large) / 16;
    results = double[](
        sqrt(two), inversesqrt(two), sqrt(dvec2(two, large)).y, inversesqrt(dvec3(small, two, nine)).x, sqrt(nine),
        sqrt(zero), sqrt(negative), sqrt(infinite), length(far), normalize(far).y, distance(two, nine),
        refract(normalize(dvec2(nine, -12)), dvec2(0, 1), 1 / two).y, refract(dvec2(1, zero), dvec2(0, 1), two).x);
}
