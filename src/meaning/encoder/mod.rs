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
        mod reader;
        mod tuning;
        mod weights;
        mod words;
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

stored! {
    /// How an encoder reads the words of one language. The default is as it was published.
    #[derive(Clone, Default)]
    pub struct Prompt {
        /// The keys and values that every layer also attends to.
        rows: Vec<f32>,
        /// Whether the language gives capitals to many of its common words.
        capitals: bool,
    }
}

/// How one of an encoder's own words stands to a language.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Known,
    Possible,
    Foreign,
}
