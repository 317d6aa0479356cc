#version 450
// Functions on bits, whose formulas must be exact.  Fits: 330, 300es
in vec4 v;
in uvec2 u;
flat out uvec4 fields, wide, words;
flat out ivec4 counts, signs;
out vec4 unpacked, halves;

void main()
{
    uvec2 a = u * 2654435761u + floatBitsToUint(v.xy);
    ivec2 s = ivec2(a) >> (u.y & 31u);
    int offset = int(a.x & 15u), bits = int(a.y >> 8) % 17;
    fields = uvec4(bitfieldExtract(a.x, offset, bits), bitfieldInsert(a.x, a.y, offset, bits),
                   bitfieldReverse(a));
    counts = ivec4(bitCount(s.x), findLSB(a.x << (u.x & 31u) << 1), findMSB(s.y),
                   findMSB(uint(s.x)));
    uint carry, borrow, high, low;
    int signed_high, signed_low, exponent;
    umulExtended(a.x, a.y, high, low);
    imulExtended(s.x, int(a.y), signed_high, signed_low);
    wide = uvec4(uaddCarry(a.x, a.y, carry) ^ usubBorrow(a.x, a.y, borrow), 0u, high, low);
    wide.y = carry + 2u * borrow;
    float fraction = frexp(float(s.x), exponent);
    signs = ivec4(signed_high, signed_low, bitfieldExtract(s.y, offset, bits), exponent);
    vec4 grid = vec4(a.xyxy >> uvec4(0, 0, 8, 8) & 255u) / 64.0 - 1.75;
    words = uvec4(packUnorm4x8(grid * 0.99), packSnorm4x8(grid * 0.99),
                  packUnorm2x16(floor(grid.xy)) ^ packSnorm2x16(floor(grid.zw)),
                  packHalf2x16(vec2(ldexp(fraction, offset * 3 - 26), s.y)));
    unpacked = unpackUnorm4x8(a.x) + 2.0 * unpackSnorm4x8(a.y) +
               4.0 * vec4(unpackUnorm2x16(a.x), unpackSnorm2x16(a.y));
    halves = vec4(unpackHalf2x16(a.x & 0xBFFFFBFFu), fraction, fma(grid.x, grid.y, grid.z));
    gl_Position = v;
}
