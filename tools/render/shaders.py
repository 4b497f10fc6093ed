"""The GLSL behind the stage: two lamps, a sky, gloss and one soft shadow."""

VERTEX = """
#version 330
uniform mat4 matrix;
in vec3 position, normal, colour;
in float gloss, hides;
out vec3 point, facing, paint;
out float shine, cover;
void main() {
    point = position; facing = normal; paint = colour; shine = gloss; cover = hides;
    gl_Position = matrix * vec4(position, 1);
}
"""

DEPTH_VERTEX = """
#version 330
uniform mat4 matrix;
in vec3 position;
void main() { gl_Position = matrix * vec4(position, 1); }
"""

DEPTH_FRAGMENT = """
#version 330
void main() {}
"""

# SURFACE is replaced by statements that set the unlit colour, and may add to what is mirrored.
FRAGMENT = """
#version 330
uniform sampler2D picture;
uniform sampler2DShadow depths;
uniform mat4 lamp_matrix;
uniform vec3 eye, key, fill, key_colour, fill_colour, sky;
uniform vec4 placing;
uniform float softness, sharpness, room, grain, wear;
in vec3 point, facing, paint;
in float shine, cover;
out vec4 pixel;
SKYLIGHT
void main() {
    vec3 n = normalize(facing), v = normalize(eye - point);
    vec3 albedo, mirrored = vec3(0);
    SURFACE
    albedo *= albedo;
    vec3 s = (lamp_matrix * vec4(point + n * (0.04 + softness * 12), 1)).xyz * 0.5 + 0.5;
    s.z -= 0.001;
    float lit = (texture(depths, s + vec3(softness, softness * 0.4, 0))
        + texture(depths, s + vec3(-softness * 0.4, softness, 0))
        + texture(depths, s - vec3(softness, softness * 0.4, 0))
        + texture(depths, s - vec3(-softness * 0.4, softness, 0))) / 4;
    float grazing = 1 - abs(dot(n, v));
    vec2 from_sky = skylight(point, n, v, sharpness);
    vec3 light = sky * from_sky.x + key_colour * lit * max(dot(n, key), 0)
        + fill_colour * max(dot(n, fill) * 0.8 + 0.2, 0);
    vec2 glint = vec2(dot(n, normalize(key + v)), dot(n, normalize(fill + v)));
    glint = pow(max(glint, 0), vec2(sharpness));
    mirrored += key_colour * lit * glint.x + fill_colour * glint.y
        + sky * (0.02 + 0.3 * grazing * grazing * grazing + 1.2 * from_sky.y);
    pixel = vec4(sqrt(albedo * light + shine * mirrored), 1 - cover);
}
"""

# For SKYLIGHT: the light that a point takes from the sky, and the glint.
EVEN_SKY = """
vec2 skylight(vec3 at, vec3 n, vec3 v, float sharpness) { return vec2(0.68 + 0.32 * n.z, 0); }
"""

# Little light reaches the foot of a piece, and no real material is even.
SOLID = """
    albedo = paint * (0.8 + 0.2 * smoothstep(0, 0.5, abs(point.z)))
        * (1 + 0.03 * (1 - cover) * sin(point.x * 7 + 3 * sin(point.y * 5 + point.z * 9)))
        * (1 + grain * sin(dot(point, vec3(47, 31, 3)) + 4 * sin(dot(point, vec3(9, -13, 4)))));
    vec3 blots = sin(point * 23 + 2 * sin(point.yzx * 17 + point.zxy * 11));
    float worn = smoothstep(1 - wear, 1.15 - wear, abs(blots.x * blots.y * blots.z));
    albedo = mix(albedo, vec3(0.5, 0.4, 0.28), 0.6 * worn);
    vec3 ray = reflect(-v, n);
    float panes = sin(dot(ray, key.yzx) * 7) * sin(dot(ray, fill.zxy) * 6 + 1);
    mirrored = room * sky * (smoothstep(0.45, 0.7, panes) + 0.25 * smoothstep(0.1, -0.3, ray.z));
"""
TEXTURED = "albedo = texture(picture, (point.xy - placing.xy) / placing.zw).rgb;"
PRINTED = "albedo = texture(picture, paint.xy).rgb;"
