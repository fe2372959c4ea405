//! The fixed-function state that a shader declares.

coded_enum! {
    /// The surface that the tessellator divides.
    #[non_exhaustive]
    TessellatorDomain {
        Isoline = 1 "isoline",
        Triangle = 2 "triangle",
        Quad = 3 "quad",
    }
}

coded_enum! {
    /// How tessellation factors are rounded.
    #[non_exhaustive]
    Partitioning {
        Integer = 1 "integer",
        Pow2 = 2 "pow2",
        FractionalOdd = 3 "fractional_odd",
        FractionalEven = 4 "fractional_even",
    }
}

coded_enum! {
    /// The primitives that the tessellator makes.
    #[non_exhaustive]
    TessellatorOutput {
        Point = 1 "point",
        Line = 2 "line",
        TriangleCw = 3 "triangle_cw",
        TriangleCcw = 4 "triangle_ccw",
    }
}

coded_enum! {
    /// The primitives that a geometry shader writes.
    #[non_exhaustive]
    GeometryOutput {
        Points = 1 "points",
        LineStrip = 3 "line_strip",
        TriangleStrip = 5 "triangle_strip",
    }
}

coded_enum! {
    /// The primitives that a mesh shader writes.
    #[non_exhaustive]
    MeshTopology {
        Line = 1 "line",
        Triangle = 2 "triangle",
    }
}

coded_enum! {
    /// The primitive that a geometry shader reads.
    #[non_exhaustive]
    GeometryInput {
        Point = 1 "point",
        Line = 2 "line",
        Triangle = 3 "triangle",
        LineAdjacency = 6 "line_adjacency",
        TriangleAdjacency = 7 "triangle_adjacency",
    }
}

impl GeometryInput {
    /// How many vertices the primitive has.
    #[doc(hidden)]
    pub fn vertex_count(self) -> u32 {
        match self {
            Self::Point => 1,
            Self::Line => 2,
            Self::Triangle => 3,
            Self::LineAdjacency => 4,
            Self::TriangleAdjacency => 6,
        }
    }
}

/// Whatever a geometry shader may read: a [`GeometryInput`], a patch, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputPrimitive {
    code: u32,
    vertices: u32,
}

impl InputPrimitive {
    /// A patch of 1 to 32 points, or for 0 no input at all.
    pub fn patch(points: u32) -> Self {
        Self { code: if points == 0 { 0 } else { 7 + points }, vertices: points }
    }

    /// Direct3D's `D3D_PRIMITIVE`.
    pub fn code(self) -> u32 {
        self.code
    }

    pub fn vertices(self) -> u32 {
        self.vertices
    }
}

impl From<GeometryInput> for InputPrimitive {
    fn from(input: GeometryInput) -> Self {
        Self { code: input as u32, vertices: input.vertex_count() }
    }
}
