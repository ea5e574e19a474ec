#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Textures, derivatives, a switch and a discard, as a game's material has them.
layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(set = 0, binding = 1) uniform texture2D layers[4];
layout(set = 0, binding = 2) uniform sampler linear;
layout(set = 0, binding = 3) uniform sampler2DShadow shadow;
layout(set = 0, binding = 4, rgba8) uniform readonly image2D noise;
struct Light { vec4 position; vec3 colour; uint kind; };
layout(set = 1, binding = 0) uniform Scene { Light lights[3]; layout(row_major) mat4 to_light; };
layout(push_constant) uniform Push { uint layer; float cutoff; };
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in uint flags;
layout(location = 0) out vec4 colour;

const vec2 kTaps[3] = vec2[](vec2(-1, 0), vec2(0, 1), vec2(1, -1));

float Visibility(sampler2DShadow map, vec4 at) {
  float sum = 0.0;
  for (int i = 0; i < 3; ++i) sum += texture(map, at.xyz + vec3(kTaps[i] / textureSize(map, 0), 0));
  return sum / 3.0;
}

vec3 Shade(Light light, vec3 n) {
  switch (light.kind & 3u) {
    case 0u: return light.colour;
    case 1u: n = -n;  // Falls through.
    case 2u: return light.colour * max(dot(n, normalize(light.position.xyz)), 0.0);
    default: break;
  }
  return pow(light.colour, vec3(2.2));
}

void main() {
  vec4 base = texture(albedo, uv) * textureLodOffset(sampler2D(layers[layer & 3u], linear), uv, 1.0, ivec2(1, 0));
  if ((flags & 7u) == 0u) discard;
  vec3 n = normalize(normal + vec3(dFdx(uv), fwidth(uv.x)));
  vec3 lit = imageLoad(noise, ivec2(gl_FragCoord.xy)).rgb;
  for (int i = 0; i < 3; ++i) lit += Shade(lights[i], gl_FrontFacing ? n : -n);
  colour = vec4(base.rgb * lit * Visibility(shadow, to_light * gl_FragCoord), subgroupMax(cutoff));
}
