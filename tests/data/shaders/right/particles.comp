#version 450
// check particles.toml
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool BOUNCES = false;
layout(constant_id = 2) const float DRAG = 0.0;
struct Particle { vec3 position; float age; vec3 velocity; uint bounces; };
layout(binding = 0) buffer Particles { Particle particles[]; };
layout(binding = 1) uniform Frame { layout(row_major) mat3 swirl; float seconds; uint count; } frame;

void main() {
    const uint id = gl_GlobalInvocationID.x;
    if (id >= frame.count) return;
    Particle own = particles[id];
    own.velocity += (frame.swirl * normalize(own.position) - DRAG * own.velocity) * frame.seconds;
    own.position += own.velocity * frame.seconds;
    if (BOUNCES && own.age > 0.5) {
        own.velocity.y = -own.velocity.y;
        own.bounces++;
    }
    own.age += frame.seconds;
    particles[id] = own;
}
