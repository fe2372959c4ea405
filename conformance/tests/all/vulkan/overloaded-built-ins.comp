// dxc: -T cs_6_0
// A shader's overload of a built-in takes every call that the built-in does not fit exactly. `abs` and `sign` make
// floats of unsigned numbers.
#version 460
layout(binding = 0) buffer Result { float result[]; };
uint sqrt(uint x) { return 100 + x; }
double pow(double x, int n) { return 200 + n; }
double pow(int n, double x) { return 300 + n; }
void main() {
    int nine = int(result[0]);
    result[0] = sqrt(nine);
    result[1] = round(sqrt(float(nine)));
    result[2] = float(pow(2.0, nine));
    result[3] = round(pow(2.0, float(nine)));
    result[4] = abs(uint(nine)) / 2u;
    result[5] = sign(uint(-nine)) / 2u;
}
