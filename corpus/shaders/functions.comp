#version 450
// The functions of GLSL.std.450, each on values for which its result is known.
layout(local_size_x = 1) in;
layout(binding = 0) buffer In { uint inputs[]; };
layout(binding = 1) buffer Out { uint outputs[]; };

uint passed = 0u;
uint failed = 0u;
void Expect(bool holds) {
  if (holds) ++passed; else if (failed == 0u) failed = passed + 1u;
}
void Near(float value, float expected) { Expect(abs(value - expected) < 0.001); }

void main() {
  int one = int(inputs[0]);
  float x = float(one), h = x / 2.0;
  vec3 v = vec3(3, 0, 4) * x, up = vec3(0, x, 0);
  Near(round(2.3 * x), 2); Near(roundEven(2.5 * x), 2); Near(trunc(-1.5 * x), -1);
  Near(floor(-h), -1); Near(ceil(h), 1); Near(fract(-0.25 * x), 0.75); Near(sign(-h), -1);
  Near(radians(180 * x), 3.14159); Near(degrees(x), 57.29578);
  Near(sin(x), 0.84147); Near(cos(x), 0.5403); Near(tan(x), 1.55741);
  Near(asin(h), 0.5236); Near(acos(h), 1.0472); Near(atan(x), 0.7854); Near(atan(x, -x), 2.35619);
  Near(sinh(x), 1.1752); Near(cosh(x), 1.54308); Near(tanh(x), 0.76159);
  Near(asinh(x), 0.88137); Near(acosh(2 * x), 1.31696); Near(atanh(h), 0.54931);
  Near(pow(2 * x, 3), 8); Near(exp(x), 2.71828); Near(log(2 * x), 0.69315);
  Near(exp2(3 * x), 8); Near(log2(8 * x), 3); Near(sqrt(9 * x), 3); Near(inversesqrt(4 * x), 0.5);
  Near(determinant(mat3(2 * x)), 8); Near(inverse(mat4(4 * x))[2][2], 0.25);
  float whole; Near(modf(2.25 * x, whole), 0.25); Near(whole, 2); Near(mod(-x, 3), 2);
  Near(min(x, h), 0.5); Near(max(x, h), 1); Near(clamp(3 * x, 0, 2), 2);
  Near(mix(2, 4, h), 3); Near(step(h, x), 1); Near(smoothstep(0, 1, h), 0.5); Near(fma(h, 4, x), 3);
  int exponent; Near(frexp(12 * x, exponent), 0.75); Expect(exponent == 4); Near(ldexp(h, 3), 4);
  Expect(packSnorm4x8(vec4(x, -x, 0, 0)) == 0x817fu); Expect(packUnorm4x8(vec4(x)) == ~0u);
  Expect(packSnorm2x16(vec2(x, 0)) == 0x7fffu); Expect(packUnorm2x16(vec2(0, x)) == 0xffff0000u);
  Expect(packHalf2x16(vec2(x, h)) == 0x38003c00u);
  Expect(packDouble2x32(uvec2(0, 0x3ff00000 * one)) == 1.0lf);
  Expect(unpackDouble2x32(double(x)).y == 0x3ff00000u);
  Near(unpackSnorm4x8(0x81 * one).x, -1); Near(unpackUnorm4x8(0xff00 * one).y, 1);
  Near(unpackSnorm2x16(0x7fff * one).x, 1); Near(unpackUnorm2x16(0xffff * one).x, 1);
  Near(unpackHalf2x16(0x3800 * one).x, 0.5);
  Near(length(v), 5); Near(distance(v, -v), 10); Near(cross(v, up).z, 3); Near(normalize(v).x, 0.6);
  Near(faceforward(v, up, up).x, -3); Near(reflect(up, up).y, -1); Near(refract(-up, up, h).y, -1);
  Expect(abs(-one) == 1 && sign(-3 * one) == -1 && clamp(5 * one, 0, 3) == 3);
  Expect(min(-one, 0) == -1 && max(uint(-one), 0u) == ~0u);
  Expect(findLSB(12 * one) == 2 && findMSB(-2 * one) == 0 && findMSB(uint(12 * one)) == 3);
  Expect(bitCount(7 * one) == 3 && bitfieldReverse(uint(one)) == 0x80000000u);
  Expect(bitfieldExtract(0xf0 * one, 4, 4) == -1 && bitfieldInsert(0, one, 4, 1) == 16);
  uint high, low; umulExtended(uint(-one), 4u, high, low); Expect(high == 3u);
  uint carry; Expect(uaddCarry(uint(-one), 2u, carry) == 1u && carry == 1u);
  Expect(!isnan(x) && !isinf(x) && any(equal(v, vec3(0))));
  outputs[0] = passed;
  outputs[1] = failed;
}
