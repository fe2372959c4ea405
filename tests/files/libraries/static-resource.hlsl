// A static resource lasts between the calls of exports only if one function, with no parameters, sets it.
// dxc: -T lib_6_3
// has: createHandleForLib
// dxc: -T lib_6_3 -D SET_AGAIN
// error: `chosen` holds a resource or object that may change
// dxc: -T lib_6_3 -D SET_BY_PARAMETER
// error: `chosen` holds a resource or object that may change
Buffer<float> maps[2];
#ifdef SET_BY_PARAMETER
static Buffer<float> chosen;
export float choose(uint map) { chosen = maps[map]; return chosen[0]; }
#else
static Buffer<float> chosen = maps[0];
export float read(uint texel) { return chosen[texel]; }
#endif
#ifdef SET_AGAIN
export void change() { chosen = maps[1]; }
#endif
