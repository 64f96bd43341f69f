//! Formal analogy over any symbols.
