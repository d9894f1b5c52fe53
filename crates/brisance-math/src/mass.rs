//! Volume, centre of mass and inertia of a closed mesh.

use crate::Vec3;

/// How a body of density one weighs and turns. Multiply volume and inertia by the density.
///
/// ```
/// use brisance_math::MassProperties;
///
/// let [o, x, y, z] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let mass = MassProperties::of_triangles([[o, y, x], [o, x, z], [o, z, y], [x, y, z]]);
/// assert_eq!(mass.volume(), 1.0 / 6.0);
/// assert_eq!(mass.centroid(), [0.25; 3]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct MassProperties {
    volume: f64,
    centroid: Vec3<f64>,
    spread: Moments,
}

/// The integrals of xx, yy, zz and of xy, yz, zx.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Moments {
    squares: Vec3<f64>,
    products: Vec3<f64>,
}

impl Moments {
    #[cfg_attr(not(small), inline)]
    fn of(Vec3 { x, y, z }: Vec3<f64>) -> Self {
        Self { squares: Vec3::new(x * x, y * y, z * z), products: Vec3::new(x * y, y * z, z * x) }
    }

    #[cfg_attr(not(small), inline)]
    fn plus(self, other: Self) -> Self {
        Self { squares: self.squares + other.squares, products: self.products + other.products }
    }

    #[cfg_attr(not(small), inline)]
    fn times(self, factor: f64) -> Self {
        Self { squares: self.squares * factor, products: self.products * factor }
    }
}

impl MassProperties {
    /// Weighs the region that the triangles enclose. They must form closed shells, anticlockwise
    /// seen from outside; an inside-out mesh has a negative volume. With no volume, the centroid is
    /// the first corner.
    pub fn of_triangles(triangles: impl IntoIterator<Item = [[f32; 3]; 3]>) -> Self {
        let (mut six_volumes, mut first, mut second) = (0.0, Vec3::ZERO, Moments::default());
        // Tetrahedra from a point of the mesh keep their precision far from the origin.
        let mut apex = None;
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| Vec3::from(corner).cast::<f64>());
            let apex = *apex.get_or_insert(a);
            let (a, b, c) = (a - apex, b - apex, c - apex);
            let (weight, sum) = (a.dot(b.cross(c)), a + b + c);
            let moments =
                [a, b, c].into_iter().map(Moments::of).fold(Moments::of(sum), Moments::plus);
            six_volumes += weight;
            first += sum * weight;
            second = second.plus(moments.times(weight));
        }
        let volume = six_volumes / 6.0;
        let offset = if six_volumes == 0.0 { Vec3::ZERO } else { first / (4.0 * six_volumes) };
        Self {
            volume,
            centroid: apex.unwrap_or_default() + offset,
            spread: second.times(1.0 / 120.0).plus(Moments::of(offset).times(-volume)),
        }
    }

    /// The two bodies as one.
    pub fn combined(&self, other: &Self) -> Self {
        let volume = self.volume + other.volume;
        let share = if volume == 0.0 { 0.0 } else { other.volume / volume };
        let gap = other.centroid - self.centroid;
        Self {
            volume,
            centroid: self.centroid + gap * share,
            spread: self
                .spread
                .plus(other.spread)
                .plus(Moments::of(gap).times(self.volume * share)),
        }
    }

    /// The enclosed volume.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// The centre of mass.
    pub fn centroid(&self) -> [f64; 3] {
        self.centroid.into()
    }

    /// The inertia tensor about the centre of mass, in the mesh's axes.
    pub fn inertia(&self) -> [[f64; 3]; 3] {
        let Vec3 { x: xx, y: yy, z: zz } = self.spread.squares;
        let Vec3 { x: xy, y: yz, z: zx } = self.spread.products;
        [[yy + zz, -xy, -zx], [-xy, zz + xx, -yz], [-zx, -yz, xx + yy]]
    }
}
