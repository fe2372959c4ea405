// Only an offline library passes resources.
// dxc: -T lib_6_x
// has: \?read@@YAMV\?\$Texture2D@M@@USamplerState@@@Z"\(%dx.types.Handle\*
// dxc: -T lib_6_3
// error: lib_6_x
RWBuffer<float> target();
export float read(Texture2D<float> picture, SamplerState smooth) {
    target()[0] = 1;
    return picture.SampleLevel(smooth, 0, 0);
}
