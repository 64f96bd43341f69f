//! From parallel text to a lexicon and a phrase table.
