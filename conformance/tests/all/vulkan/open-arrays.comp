// An array with `[]` is as long as its greatest index asks, wherever that stands.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Block { int results[]; };
const int LAST = 2 + 3;
int early[];
int restated[];
shared int common_to_all[];
void fill() {
    early[0] = 1;
    early[LAST] = 2;
    restated[1] = 3;
}
int restated[4];
void main() {
    fill();
    int local[];
    local[2] = results[0];
    local[0] = 4;
    common_to_all[0x3] = 5;
    common_to_all[1] = 6;
    restated[results[0] - 74] = 7;
    results[0] = early[0] + 10 * early[5];
    results[1] = local[0] + 10 * local[2];
    results[2] = common_to_all[3] + 10 * common_to_all[1];
    results[3] = restated[1] + 10 * restated[3] + 100 * restated.length();
}
