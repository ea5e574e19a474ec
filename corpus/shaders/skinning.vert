#version 450
// Builtin outputs, a matrix attribute and a runtime-sized buffer.
layout(set = 0, binding = 0) readonly buffer Bones { mat4 bones[]; };
layout(location = 0) in vec4 position;
layout(location = 1) in uvec2 joints;
layout(location = 2) in mat2 spin;
layout(location = 0) out Varyings { vec2 uv; flat uint instance; } to_fragment;

void main() {
  mat4 skin = mat4(0.0);
  for (int i = 0; i < 2; ++i) skin += bones[joints[i] % uint(bones.length())];
  gl_Position = skin * position;
  gl_PointSize = float(gl_VertexIndex & 3);
  gl_ClipDistance[0] = gl_Position.z;
  to_fragment.uv = spin * position.xy;
  to_fragment.instance = uint(gl_InstanceIndex);
}
