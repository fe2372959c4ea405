#version 460
layout(location = 1) in vec3 direction;
layout(location = 4) flat in int layer;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 place;
layout(location = 2) out ivec2 size;
layout(binding = 0) uniform sampler2DArray layers;
layout(binding = 1) uniform samplerCube sky;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3) uniform texture2D plain;
layout(binding = 4) uniform sampler smoothing;

void main() {
    vec2 slope = vec2(dFdxFine(direction.x), dFdyFine(direction.y));
    colour = texture(layers, vec3(direction.xy, layer)) + texture(sky, direction) * texture(shadow, direction);
    colour += textureProj(sampler2D(plain, smoothing), vec3(direction.xy, 2)) + texelFetch(layers, ivec3(1, 2, layer), 0);
    if (direction.z < 0.1) discard;
    place = vec4(gl_FragCoord.yw, gl_FrontFacing ? slope : -slope);
    size = textureSize(layers, 0).xz;
    gl_FragDepth = gl_FragCoord.z * 0.5;
}
