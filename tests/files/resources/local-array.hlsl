// A local array of resources takes a computed index if all that flows into it comes from one global array.
// dxc: -T ps_6_0
struct Layer { Texture2D<float> picture; SamplerState filter; };
Texture2D<float> pictures[6];
SamplerState filters[6];

void choose(out Texture2D<float> picture, uint which) { picture = pictures[5 - which]; }

float main(uint which : WHICH) : SV_Target {
    Layer layers[6];
    [loop] for (uint i = 0; i < 6; ++i) {
        choose(layers[i].picture, i);
        layers[i].filter = filters[i];
    }
    Layer layer = layers[which % 6];
    return layer.picture.SampleLevel(layer.filter, 0, 0);
}
