//! What a rule's gap has held. *cannot open …* gave *… nicht geöffnet werden*, so its gap wants *gelöscht*, not *löschen*.

use bytemuck::{Pod, Zeroable};

use super::classes::Kind;
use crate::store::mix;
use crate::text::Symbol;

/// Of a filler's first token, the last letter, the shape and the class; and the shape of its last.
const TRAITS: usize = 4;
/// The chance that two fillers share a trait by accident.
const CHANCE: f32 = 0.12;

/// For each trait, a bit for every value that was seen.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Fillers([u32; TRAITS]);

/// One filler: the number of each trait's bit.
#[derive(Clone, Copy, Default)]
pub struct Filler([u8; TRAITS]);

impl Filler {
    pub fn new((text, first): (&[Symbol], Kind), last: Kind) -> Self {
        let traits = [text.last().copied().unwrap_or(0).into(), first.shape, first.class, last.shape];
        // Classes are few enough to have a bit each.
        Self(traits.map(|value| if value < u32::BITS { value as u8 } else { (mix(0, value.into()) % 32) as u8 }))
    }
}

impl Fillers {
    pub fn add(&mut self, Filler(bits): Filler) {
        self.0.iter_mut().zip(bits).for_each(|(seen, bit)| *seen |= 1 << bit);
    }

    /// How far a filler is like those of so many `sightings`, and how far it is not; each from 0 to 1.
    pub fn fit(&self, Filler(bits): Filler, sightings: f32) -> [f32; 2] {
        self.0.iter().zip(bits).fold([0.0; 2], |[like, unlike], (seen, bit)| {
            let values = seen.count_ones() as f32;
            // A gap that has taken a new value each time will take more.
            match seen >> bit & 1 == 1 {
                true => [like + (1.0 - CHANCE * values).max(0.0) / TRAITS as f32, unlike],
                false => [like, unlike + (1.0 - values / (sightings + 1.0)) / TRAITS as f32],
            }
        })
    }
}
