#define RED 0.2
