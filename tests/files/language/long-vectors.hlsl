// Vectors of more than four are built, cut, indexed and stored as others are.
// dxc: -T cs_6_9
// lacks: ufferStore|ufferVectorStore
#include "../literals/same.hlsli"

template <typename T, int N> T last(vector<T, N> v) { return v[N - 1]; }

MAIN {
    vector<int, 6> six = {1, 2, int3(3, 4, 5), 6};
    vector<int, 5> five = (vector<int, 5>)six * 2;
    five[3] += 100;
    SAME(five, vector<int, 5>(2, 4, 6, 108, 10));
    SAME((int3)max(six, 2), int3(2, 2, 3));
    SAME(int2(dot(six, six), sizeof(six)), int2(91, 24));
    vector<float, 300> many = 1.5;
    many[299] = 4;
    SAME(last(many + many), 8);
    SAME(((int2x3)six)[1], int3(4, 5, 6));
}
