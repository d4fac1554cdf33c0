// check bin_points.slang --set cell=0.25
struct Point { float2 at; uint weight; };
struct Grid { Point *points; uint *cells; float cell; };
[[vk::push_constant]] ConstantBuffer<Grid> grid;

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    const Point own = grid.points[id.x];
    const uint2 cell = uint2(own.at / grid.cell);
    InterlockedAdd(grid.cells[cell.y * 4 + cell.x], own.weight);
}
