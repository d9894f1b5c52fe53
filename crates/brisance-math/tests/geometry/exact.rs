//! The closest approach in rational arithmetic, by trying every way in which it can happen.

use brisance_math::{Scalar, Vec3};
use num_rational::BigRational as Exact;
use num_traits::{One, ToPrimitive, Zero};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Point,
    Segment,
    Ray,
    Line,
}

type Vector = [Exact; 3];

pub struct Shape {
    kind: Kind,
    origin: Vector,
    direction: Vector,
}

fn vector<T: Scalar>(v: Vec3<T>) -> Vector {
    v.to_array().map(|value| Exact::from_float(value.into()).unwrap())
}

fn minus(a: &Vector, b: &Vector) -> Vector {
    std::array::from_fn(|axis| &a[axis] - &b[axis])
}

fn dot(a: &Vector, b: &Vector) -> Exact {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Shape {
    /// `other` is a segment's end, or else the direction.
    pub fn new<T: Scalar>(kind: Kind, origin: Vec3<T>, other: Vec3<T>) -> Self {
        let direction = match kind {
            Kind::Point => vector(Vec3::<T>::ZERO),
            Kind::Segment => minus(&vector(other), &vector(origin)),
            Kind::Ray | Kind::Line => vector(other),
        };
        Self { kind, origin: vector(origin), direction }
    }

    fn holds(&self, parameter: &Exact) -> bool {
        self.kind == Kind::Line
            || *parameter >= Exact::zero() && (self.kind == Kind::Ray || *parameter <= Exact::one())
    }
}

/// The parameters and the distance.
pub fn closest(first: &Shape, second: &Shape) -> ([f64; 2], f64) {
    let (d0, d1, u) = (&first.direction, &second.direction, minus(&first.origin, &second.origin));
    let (a, b, c, d, e) = (dot(d0, d0), dot(d0, d1), dot(d1, d1), dot(d0, &u), dot(d1, &u));
    let ends = [Exact::zero(), Exact::one()];
    let mut pairs = Vec::new();
    let determinant = &a * &c - &b * &b;
    if !determinant.is_zero() {
        pairs.push([(&b * &e - &c * &d) / &determinant, (&a * &e - &b * &d) / &determinant]);
    }
    for end in &ends {
        pairs.extend((!a.is_zero()).then(|| [(&b * end - &d) / &a, end.clone()]));
        pairs.extend((!c.is_zero()).then(|| [end.clone(), (&b * end + &e) / &c]));
        pairs.extend(ends.iter().map(|other| [end.clone(), other.clone()]));
    }
    pairs.retain(|[s, t]| first.holds(s) && second.holds(t));
    let (squared, pair) = pairs
        .into_iter()
        .map(|[s, t]| {
            let gap = std::array::from_fn(|axis| &u[axis] + &s * &d0[axis] - &t * &d1[axis]);
            (dot(&gap, &gap), [s, t])
        })
        .min()
        .unwrap();
    (pair.map(|value| value.to_f64().unwrap()), squared.to_f64().unwrap().sqrt())
}
