#version 120
// With old.frag: homes whose types differ from the declarations'.
struct Switches { bvec2 on; bool each[2]; };
uniform Switches switches = Switches(bvec2(true, false), bool[](false, true));
varying vec4 gl_TexCoord[2];

void swap(inout vec4 pair[2])
{
    pair = vec4[](pair[1], pair[0]);
}

void main()
{
    Switches copy = switches;
    copy.each[int(gl_Vertex.x)] = false;
    gl_TexCoord = vec4[](gl_Vertex, vec4(copy == switches));
    swap(gl_TexCoord);
    gl_Position = gl_Vertex;
}
