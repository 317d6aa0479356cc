#version 300 es
#extension GL_GOOGLE_include_directive : enable
#pragma optimize(off)
#define JOIN(a, b) a ## b
#define TWICE(x) ((x) + \
    (x))
#define SELF SELF + TWICE
#include "1"
#include "1"
#if defined(GL_ES) && (TWO << 3) / 2 % 5 == 3 || !defined SELF
int JOIN(a, 1) = TWICE(TWICE(__LINE__)); /* a
comment */
#elif 0x10 > 010 - ~1
#error unreached
#else
#ifdef X
#endif
#endif
#undef SELF
#line 20 3
void main() { JOIN(, a1) += __FILE__ + int(1.5e+3f) + int(7u); } // the end
#pragma once
#ifndef GUARD
#define GUARD(f) f(__VERSION__)
const int b = GUARD(TWICE);
#endif
