//! A pretrained multilingual encoder, which gives any word of any language a vector.
//!
//! It runs on the calling thread, in the integer arithmetic of [`Matrix`](super::matrix::Matrix).

cfg_select! {
    feature = "encoder" => {
        mod backward;
        mod bert;
        mod hub;
        mod kept;
        mod loaded;
        mod network;
        mod tuning;
        mod weights;
        pub use loaded::Encoder;
    }
    _ => {
        mod missing;
        pub use missing::Encoder;
    }
}

use crate::store::stored;

stored! {
    /// Which encoder a model was built with.
    pub struct Pin {
        /// Its name on the hub, or the absolute path of its folder.
        name: String,
        /// The hub's commit. A folder has none.
        revision: Option<String>,
        checksum: u64,
    }
}

impl std::fmt::Display for Pin {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}", self.name)?;
        self.revision.iter().try_for_each(|revision| write!(out, "@{revision}"))
    }
}
