//! What the way in which a message is written says of its use, though its key has lost that.
//!
//! *Delete View* is a title, and *Delete view.* a sentence; many languages give the two different grammar.

use crate::features::features;

features! {
    /// The default says nothing.
    pub struct Style {
        /// 1 if it starts with a small letter, 2 with a capital, and 3 if its last word has one too.
        capitals: f32,
        /// 1 if it ends as a sentence does.
        stop: f32,
    }
}

impl Style {
    pub fn of(message: &str) -> Self {
        let initials = message.split(' ').filter(|word| !word.contains(['%', '{', '<']));
        let mut initials = initials.filter_map(|word| word.chars().find(|c| c.is_alphabetic()));
        let capitals = match [initials.next(), initials.next_back()].map(|c| c.is_some_and(char::is_uppercase)) {
            [false, _] => 1.0,
            [true, false] => 2.0,
            [true, true] => 3.0,
        };
        let is_sentence = message.ends_with(['.', '?', '!', '。', '？', '！']) && !message.ends_with("..");
        Self { capitals, stop: is_sentence.into() }
    }

    /// A number for each style, unless it says nothing.
    pub fn code(self) -> Option<u64> {
        (self.capitals > 0.0).then_some((self.capitals + 4.0 * self.stop) as u64)
    }
}
