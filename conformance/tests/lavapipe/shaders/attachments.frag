#version 460
layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;
layout(input_attachment_index = 1, binding = 1) uniform usubpassInputMS material;
layout(binding = 2) uniform sampler2DMS history;
layout(binding = 3) uniform sampler2DMSArray layers;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 materials;
layout(location = 2) out ivec4 sizes;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    colour = subpassLoad(albedo) + texelFetch(history, pixel.yx, pixel.x & 3);
    colour += 2 * texelFetch(layers, ivec3(pixel / 2, 5), 2);
    materials = subpassLoad(material, 1) + 4 * subpassLoad(material, pixel.y & 3);
    sizes = ivec4(textureSize(layers), textureSamples(history));
}
