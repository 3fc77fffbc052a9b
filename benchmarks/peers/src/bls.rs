//! blst's two groups of BLS12-381. Its uncompressed points are SEC 1's without the first byte.

use crate::{translated, Made};
use blst::*;
use std::cell::RefCell;
use std::ptr::null;

const ORDER_BITS: usize = 255;

macro_rules! group {
    ($point:expr, $size:expr, $read:ident, $lift:ident, $mul:ident, $affine:ident, $write:ident) => {{
        let encoded: &[u8; $size] = $point.strip_prefix(&[4])?.try_into().ok()?;
        let (mut decoded, mut point) = Default::default();
        unsafe {
            if $read(&mut decoded, encoded.as_ptr()) != BLST_ERROR::BLST_SUCCESS {
                return None;
            }
            $lift(&mut point, &decoded);
        }
        let multiply = move |k: &[u8; 32]| unsafe {
            let (mut product, mut affine) = Default::default();
            $mul(&mut product, &point, k.as_ptr(), ORDER_BITS);
            $affine(&mut affine, &product);
            affine
        };
        translated(multiply, |affine| {
            let mut out = vec![4; 1 + $size];
            unsafe { $write(out[1..].as_mut_ptr(), affine) };
            out
        })
    }};
}

/// The terms of the sum that `sum_of_products` is timed on.
const TERMS: usize = 4096;

/// Pippenger's method on one thread. The points are decoded and the scratch is allocated before.
fn sum_of_products(encoded: &[u8]) -> Made {
    let mut points = vec![blst_p1_affine::default(); TERMS];
    if encoded.len() != 97 * TERMS {
        return None;
    }
    for (point, row) in points.iter_mut().zip(encoded.chunks(97)) {
        if unsafe { blst_p1_deserialize(point, row[1..].as_ptr()) } != BLST_ERROR::BLST_SUCCESS {
            return None;
        }
    }
    let words = unsafe { blst_p1s_mult_pippenger_scratch_sizeof(TERMS) } / 8;
    let scratch = RefCell::new(vec![0; words]);
    let multiply = move |scalars: &[u8; 32 * TERMS]| unsafe {
        let (mut total, mut affine) = Default::default();
        blst_p1s_mult_pippenger(
            &mut total,
            [points.as_ptr(), null()].as_ptr(),
            TERMS,
            [scalars.as_ptr(), null()].as_ptr(),
            ORDER_BITS,
            scratch.borrow_mut().as_mut_ptr(),
        );
        blst_p1_to_affine(&mut affine, &total);
        affine
    };
    translated(multiply, |affine| {
        let mut out = vec![4; 97];
        unsafe { blst_p1_affine_serialize(out[1..].as_mut_ptr(), affine) };
        out
    })
}

pub fn make(work: &str, point: &[u8]) -> Made {
    match work {
        "G1" => group!(
            point,
            96,
            blst_p1_deserialize,
            blst_p1_from_affine,
            blst_p1_mult,
            blst_p1_to_affine,
            blst_p1_affine_serialize
        ),
        "G2" => group!(
            point,
            192,
            blst_p2_deserialize,
            blst_p2_from_affine,
            blst_p2_mult,
            blst_p2_to_affine,
            blst_p2_affine_serialize
        ),
        "G1, sum of 4096" => sum_of_products(point),
        _ => None,
    }
}
