#version 450
// Integer functions.  Results are cut into bytes, so that every bit counts.
flat in ivec2 i;
flat in uvec2 u;
in vec4 v;
out uvec4 result[8];

uvec4 bytes(uint x)
{
    return uvec4(x) >> uvec4(0, 8, 16, 24) & 255u;
}

void main()
{
    uvec2 big = u * 0x9E3779B1u + 0xC0000001u;
    uint carry, borrow, high, low;
    result[0] = bytes(uaddCarry(big.x, big.y, carry) ^ usubBorrow(big.x, big.y, borrow));
    umulExtended(big.x, big.y, high, low);
    result[1] = bytes(high + low + carry + 2u * borrow);
    result[2] = uvec4(findMSB(i - 2) + 1, findLSB(u) + 1);
    result[3] = uvec4(bitCount(big), bitfieldExtract(big, i.x, 5));
    result[4] = bytes(bitfieldInsert(big.x, big.y, 3, 9) ^ bitfieldReverse(big.y));
    result[5] = bytes(packUnorm4x8(v) ^ packHalf2x16(v.xy) ^ packSnorm2x16(v.zw));
    result[6] = bytes(floatBitsToUint(unpackHalf2x16(big.x & 0x3FFF3FFFu).y));
    result[7] = uvec4(ivec2(1) << i.x, big % 7u) + uvec4(unpackSnorm4x8(big.y) * 9.0 + 10.0);
}
